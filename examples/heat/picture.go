package main

import (
	"errors"
	"image"
	"image/color"
	"image/png"
	"math"
	"os"
	"slices"
)

// bands is the number of colors: few enough that isotherms show.
const bands = 32

// writePNG draws a pixel for each cell, from black at the ambient temperature
// through red and yellow to white at the hottest.
func writePNG(name string, plate []float64, size int) error {
	var palette color.Palette
	for band := range bands {
		glow := 3 * 255 * band / (bands - 1)
		channel := func(from int) uint8 { return uint8(min(max(glow-from, 0), 255)) }
		palette = append(palette, color.RGBA{R: channel(0), G: channel(255), B: channel(2 * 255), A: 255})
	}
	picture := image.NewPaletted(image.Rect(0, 0, size, size), palette)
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
