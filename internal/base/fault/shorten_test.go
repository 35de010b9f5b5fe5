package fault

import (
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestShortenAccountsForEveryByte(t *testing.T) {
	text := "context: " + strings.Repeat("a€😀é", 20) + ": cause"
	shape := regexp.MustCompile(`^(context: .*) \[(\d+) bytes omitted\] (.*: cause)$`)
	for limit := 40; limit < len(text); limit++ {
		got := Shorten(text, limit)
		parts := shape.FindStringSubmatch(got)
		if parts == nil || len(got) > limit || !utf8.ValidString(got) {
			t.Fatalf("with a limit of %d, got %q", limit, got)
		}
		if omitted, _ := strconv.Atoi(parts[2]); text[:len(parts[1])] != parts[1] || text[len(parts[1])+omitted:] != parts[3] {
			t.Fatalf("with a limit of %d, %q miscounts", limit, got)
		}
	}
	if got := Shorten(text, len(text)); got != text {
		t.Errorf("a text that fits became %q", got)
	}
}
