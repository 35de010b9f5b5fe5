package doctest

import (
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	link        = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	codeSpan    = regexp.MustCompile("`[^`]*`")
	punctuation = regexp.MustCompile(`[^\pL\pN_ -]`)
)

func TestLinksResolve(t *testing.T) {
	for _, p := range readPages(t) {
		for _, part := range p.parts {
			if part.fenced {
				continue
			}
			for _, match := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(part.text, ""), -1) {
				if !p.resolves(t, match[1]) {
					t.Errorf("%s:%d: %s leads nowhere", p.name, part.line, match[1])
				}
			}
		}
	}
}

func (p page) resolves(t *testing.T, target string) bool {
	u, err := url.Parse(target)
	if err != nil || u.IsAbs() {
		return err == nil
	}
	name := p.name
	if u.Path != "" {
		name = path.Join(path.Dir(name), u.Path)
	}
	if _, err := os.Stat(filepath.Join(root, name)); err != nil {
		return false
	}
	return u.Fragment == "" || slices.ContainsFunc(readPage(t, name).parts, func(p part) bool {
		title, ok := p.heading()
		return ok && anchor(title) == u.Fragment
	})
}

// anchor returns the name that GitHub gives a heading.
func anchor(title string) string {
	return strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title), ""), " ", "-")
}
