package doctest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const root = "../../.."

// A page is a Markdown file, cut into parts.
type page struct {
	name  string // from the module's root
	parts []part
}

// A part is a fenced block, or one line outside any.
type part struct {
	line     int
	fenced   bool
	language string
	text     string
}

func readPages(t *testing.T) (pages []page) {
	t.Helper()
	docs, err := filepath.Glob(root + "/docs/*.md")
	check(t, err)
	for _, path := range append(docs, root+"/README.md") {
		pages = append(pages, readPage(t, strings.TrimPrefix(path, root+"/")))
	}
	return pages
}

func readPage(t *testing.T, name string) page {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(root, name))
	check(t, err)
	p := page{name: name}
	var block *part
	for i, line := range strings.SplitAfter(string(text), "\n") {
		language, fence := strings.CutPrefix(line, "```")
		switch {
		case fence && block == nil:
			block = &part{line: i + 1, fenced: true, language: strings.TrimSpace(language)}
		case fence:
			p.parts, block = append(p.parts, *block), nil
		case block != nil:
			block.text += line
		default:
			p.parts = append(p.parts, part{line: i + 1, text: line})
		}
	}
	if block != nil {
		t.Fatalf("%s:%d: the block is never closed", name, block.line)
	}
	return p
}

func (p part) heading() (title string, ok bool) {
	return strings.Trim(p.text, "# \n"), !p.fenced && strings.HasPrefix(p.text, "#")
}

func check(t *testing.T, err error) {
	if err != nil {
		t.Helper()
		t.Fatal(err)
	}
}
