package main

import (
	"errors"
	"image"
	"image/color"
	"image/png"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
)

// bands is the number of colors: few enough that isotherms show.
const bands = 32

// palette runs from black through red and yellow to white.
func palette() (colors color.Palette) {
	for band := range bands {
		glow := 3 * 255 * band / (bands - 1)
		channel := func(from int) uint8 { return uint8(min(max(glow-from, 0), 255)) }
		colors = append(colors, color.RGBA{R: channel(0), G: channel(255), B: channel(2 * 255), A: 255})
	}
	return colors
}

// writePNG draws a pixel for each cell, from black at the ambient temperature to
// white at the hottest.
func writePNG(name string, plate []float64, size int) error {
	picture := image.NewPaletted(image.Rect(0, 0, size, size), palette())
	span := max(slices.Max(plate)-ambient, 1) // a plate that has cooled is black
	for i, temperature := range plate {
		picture.Pix[i] = uint8(math.Round((temperature - ambient) / span * (bands - 1)))
	}

	file, err := os.Create(name)
	if err != nil {
		return err
	}
	return errors.Join(png.Encode(file, picture), file.Close())
}

// replaceable checks that writePNG would destroy nothing but an earlier picture
// of a plate.
func replaceable(name string) error {
	info, err := os.Stat(name)
	switch {
	case errors.Is(err, fs.ErrNotExist) && name != "":
		_, err = os.Stat(filepath.Dir(name))
		return err
	case err != nil:
		return err
	case info.IsDir():
		return errors.New("it is a directory")
	case info.Mode()&(fs.ModeNamedPipe|fs.ModeCharDevice) != 0, info.Mode().IsRegular() && info.Size() == 0:
		return nil
	}
	file, err := os.Open(name)
	if err != nil {
		return err
	}
	defer file.Close()                  //nolint:errcheck // only read
	config, _ := png.DecodeConfig(file) // what is no PNG has no palette
	if colors, _ := config.ColorModel.(color.Palette); !slices.Equal(colors, palette()) {
		return errors.New("it exists and is not a picture of a plate; remove it, or choose another name")
	}
	return nil
}
