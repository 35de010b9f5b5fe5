package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	utf "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"
)

// listFiles returns the regular files at or under paths, and an error for each
// place where it could not look.
func listFiles(paths []string) (files []string, errs []error) {
	visit := func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			errs = append(errs, err)
		} else if entry.Type().IsRegular() {
			files = append(files, path)
		}
		return nil
	}
	for _, path := range paths {
		switch info, err := os.Stat(path); {
		case err != nil:
			errs = append(errs, err)
		case info.Mode().IsRegular():
			files = append(files, path)
		case info.IsDir():
			// The slash follows a link to a directory. Visit never fails.
			_ = filepath.WalkDir(path+"/", visit)
		default: // another rank could not open our pipe or terminal
			errs = append(errs, fmt.Errorf("%s: not a regular file or a directory", path))
		}
	}
	return files, errs
}

// readWords counts the words in a file. It holds one word at a time, never a line.
func readWords(name string) (map[string]int, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close() //nolint:errcheck // only read
	decoder := transform.Chain(utf.BOMOverride(transform.Nop), encoding.UTF8Validator, norm.NFC)
	text := bufio.NewReader(transform.NewReader(file, decoder))

	words := make(map[string]int)
	var word []byte
	for {
		r, _, err := text.ReadRune()
		end := errors.Is(err, io.EOF)
		switch {
		case errors.Is(err, encoding.ErrInvalidUTF8):
			return nil, fmt.Errorf("%s: invalid UTF-8: if it is text, save it as UTF-8", name)
		case err == nil && r == 0:
			return nil, fmt.Errorf("%s: has a NUL byte: if it is text, save it as UTF-8", name)
		case err != nil && !end:
			return nil, err
		case unicode.IsLetter(r), unicode.IsDigit(r), len(word) > 0 && unicode.IsMark(r):
			word = utf8.AppendRune(word, unicode.ToLower(r))
		case len(word) > 0:
			words[string(word)]++
			word = word[:0]
		}
		if end {
			return words, nil
		}
	}
}
