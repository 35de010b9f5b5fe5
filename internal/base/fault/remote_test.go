package fault

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"
)

func TestAnErrorKeepsItsTextAndCauses(t *testing.T) {
	own := errors.New("the program's own")
	sent := errors.Join(New(ErrType, 1, "Send", "%w", own), &fs.PathError{Op: "open", Path: "x", Err: syscall.ENOENT}, context.DeadlineExceeded)
	once := Unpack(Pack(sent, Whole))
	for _, got := range []error{once, Unpack(Pack(fmt.Errorf("%w", once), Whole))} {
		if got.Error() != sent.Error() {
			t.Errorf("got %q, want %q", got, sent)
		}
		for _, target := range []error{own, ErrType, ErrArgument, io.EOF, fs.ErrNotExist, fs.ErrExist, syscall.ENOENT, context.DeadlineExceeded, context.Canceled} {
			if is := errors.Is(got, target); is != errors.Is(sent, target) {
				t.Errorf("errors.Is of %v is %v", target, is)
			}
		}
	}
	if got := Unpack(Pack(nil, Whole)); got != nil {
		t.Errorf("nil became %v", got)
	}
}

func TestALongErrorIsVisiblyShortened(t *testing.T) {
	for limit := 100; limit < 104; limit++ {
		packed := Pack(fmt.Errorf("%s: %w", strings.Repeat("é", 100), ErrType), limit)
		if got := Unpack(packed); len(packed) > limit || !errors.Is(got, ErrType) || !utf8.ValidString(got.Error()) || !strings.Contains(got.Error(), " bytes omitted] é") {
			t.Errorf("got %d bytes, %q, for a limit of %d", len(packed), got, limit)
		}
	}
}
