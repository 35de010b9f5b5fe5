package fault

import (
	"fmt"
	"unicode/utf8"
)

// Shorten fits an error's text into limit bytes, and says how much it left out.
// It cuts from the middle, between characters, because a wrapped error has its
// context at the start and its cause at the end. The limit must have room for the
// remark, which takes 40 bytes at most.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	const remark = " [%d bytes omitted] "
	each := max(limit-len(fmt.Sprintf(remark, len(text))), 0) / 2
	from, to := each, len(text)-each
	for from > 0 && !utf8.RuneStart(text[from]) {
		from--
	}
	for to < len(text) && !utf8.RuneStart(text[to]) {
		to++
	}
	return text[:from] + fmt.Sprintf(remark, to-from) + text[to:]
}
