package names

import (
	"iter"
	"strings"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/sim"
)

const guidLength = len("0x00000000")

// Annotate gives each object its name where a text first mentions it outside quotes.
func (x *Index) Annotate(text string) string {
	var annotated strings.Builder
	named, quotes, copied := map[sim.GUID]bool{}, words.Quotes{Text: text}, 0
	for at := 0; at < len(text); {
		g, isGUID := guidAt(text, at)
		if !isGUID {
			at += max(quotes.LengthAt(at), 1)
			continue
		}
		at += guidLength
		if name := x.Name(g); name == "" || name == "player" || named[g] {
			continue
		}
		named[g] = true
		rest := text[at:]
		isNameNext := strings.HasPrefix(rest, " name=") || quotes.LengthAt(at) > 0 || strings.HasPrefix(rest, " ") && quotes.LengthAt(at+1) > 0
		if !isNameNext {
			annotated.WriteString(text[copied : at-guidLength])
			annotated.WriteString(x.Label(g))
			copied = at
		}
	}
	if copied == 0 {
		return text
	}
	annotated.WriteString(text[copied:])
	return annotated.String()
}

// GUIDsIn yields each guid that a text has as a word.
func GUIDsIn(text string) iter.Seq[sim.GUID] {
	return func(yield func(sim.GUID) bool) {
		for at := range len(text) {
			if g, isGUID := guidAt(text, at); isGUID && !yield(g) {
				return
			}
		}
	}
}

// guidAt reads the word at an index, if it is a guid as GUID.String spells it. A regular expression would take longer than a replay.
func guidAt(text string, at int) (g sim.GUID, isGUID bool) {
	if text[at] != '0' || at+guidLength > len(text) || text[at+1] != 'x' || isInWord(text, at-1) || isInWord(text, at+guidLength) {
		return 0, false
	}
	for i := at + len("0x"); i < at+guidLength; i++ {
		digit := strings.IndexByte("0123456789ABCDEF", text[i])
		if digit < 0 {
			return 0, false
		}
		g = g<<4 | sim.GUID(digit)
	}
	return g, true
}

func isInWord(text string, at int) bool {
	if at < 0 || at >= len(text) {
		return false
	}
	b := text[at]
	return b == '_' || b >= '0' && b <= '9' || b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z'
}
