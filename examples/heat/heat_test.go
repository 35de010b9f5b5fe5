package main

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/shmrun/shmrun/mpi"
	"github.com/shmrun/shmrun/mpitest"
)

// The size divides by neither 3 nor 8, and there is time for heat to cross it.
const testSize, testSteps = 61, 200

// testChecksum is that of serial(testSize, testSteps), on every architecture.
const testChecksum = "cd547d7771ad3017"

// serial solves the problem with no strips and no halo.
func serial(size, steps int) []float64 {
	plate := make([]float64, size*size)
	for i := range plate {
		plate[i] = initial(i%size, i/size, size)
	}
	at := func(x, y int) float64 {
		if min(x, y) < 0 || max(x, y) >= size {
			return ambient
		}
		return plate[y*size+x]
	}
	for range steps {
		next := make([]float64, len(plate))
		for i := range next {
			x, y := i%size, i/size
			next[i] = (at(x, y) + at(x-1, y) + at(x+1, y) + at(x, y-1) + at(x, y+1)) * 0.2
		}
		plate = next
	}
	return plate
}

func TestSerialChecksum(t *testing.T) {
	if got := checksum(serial(testSize, testSteps)); got != testChecksum {
		t.Errorf("got %s, want %s", got, testChecksum)
	}
}

// expect returns a rank's body that runs heat and checks what it prints.
func expect(size, steps int, sum string) func(testing.TB, *mpi.Comm) {
	return func(t testing.TB, c *mpi.Comm) {
		var stdout strings.Builder
		if err := run(c, options{size: size, steps: steps, output: os.DevNull}, &stdout); err != nil {
			t.Fatal(err)
		}
		if c.Rank() == 0 && !strings.HasSuffix(stdout.String(), " checksum "+sum+"\n") {
			t.Errorf("printed %q, want checksum %s", &stdout, sum)
		}
	}
}

func TestSameBitsOnAnyRanks(t *testing.T) {
	body := expect(testSize, testSteps, testChecksum)
	for _, ranks := range []int{1, 3, 8} {
		t.Run(fmt.Sprint("goroutines/", ranks), func(t *testing.T) { mpitest.Run(t, ranks, body) })
		t.Run(fmt.Sprint("processes/", ranks), func(t *testing.T) { mpitest.Run(t, ranks, body, mpitest.Processes()) })
	}
}

func TestOneRowEach(t *testing.T) {
	mpitest.Run(t, 8, expect(8, 5, checksum(serial(8, 5))))
}

// heat runs the program on three goroutine ranks.
func heat(t *testing.T, o options) error {
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	return mpi.RunContext(ctx, 3, func(c *mpi.Comm) error { return run(c, o, io.Discard) })
}

func TestPicture(t *testing.T) {
	o := options{size: 100, steps: 10, output: filepath.Join(t.TempDir(), "heat.png")}
	if err := heat(t, o); err != nil {
		t.Fatal(err)
	}
	data, err := os.ReadFile(o.output)
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	if size := picture.Bounds().Size(); size.X != o.size || size.Y != o.size {
		t.Errorf("the picture measures %v", size)
	}
	if got := color.GrayModel.Convert(picture.At(72, 40)); got != (color.Gray{Y: 255}) {
		t.Errorf("the hottest spot is %v, want white", got)
	}
	if got := color.GrayModel.Convert(picture.At(0, 0)); got != (color.Gray{}) {
		t.Errorf("the corner is %v, want black", got)
	}
}

func TestOnlyAPlateIsReplaced(t *testing.T) {
	o := options{size: 8, output: filepath.Join(t.TempDir(), "heat.png")}
	for range 2 {
		if err := heat(t, o); err != nil {
			t.Fatal(err)
		}
	}
	var photo bytes.Buffer
	if err := png.Encode(&photo, image.NewGray(image.Rect(0, 0, 8, 8))); err != nil {
		t.Fatal(err)
	}
	for _, precious := range []string{"package main\n", photo.String()} {
		if err := os.WriteFile(o.output, []byte(precious), 0o600); err != nil {
			t.Fatal(err)
		}
		err := heat(t, o)
		if after, _ := os.ReadFile(o.output); err == nil || string(after) != precious {
			t.Errorf("got %v, and %q became %q", err, precious, after)
		}
	}
}

func TestBadOptions(t *testing.T) {
	dir := t.TempDir()
	for want, o := range map[string]options{
		"-size 2:":       {size: 2, output: os.DevNull},
		"-size 16385:":   {size: maxSize + 1, output: os.DevNull},
		"-steps -1:":     {size: 8, steps: -1, output: os.DevNull},
		"-output ":       {size: 8, output: filepath.Join(dir, "missing", "heat.png")},
		"not a flag":     {size: 8, output: "-steps=5"},
		"is a directory": {size: 8, output: dir},
	} {
		err := heat(t, o)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want an error with %q", o, err, want)
		}
	}
}
