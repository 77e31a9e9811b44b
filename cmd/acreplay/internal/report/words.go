package report

import (
	"strconv"
	"strings"

	"github.com/acreplay/acreplay/internal/words"
)

// wordList holds each word of the rows' lines once. Most come very often, so a line of their numbers takes a fraction of the room.
type wordList struct {
	words   []string
	numbers map[string]int
	// size is about what the words take in the page.
	size int
}

// pack returns the numbers of a line's words, in base 36 and with spaces between.
func (w *wordList) pack(line string) string {
	if w.numbers == nil {
		w.numbers = map[string]int{}
	}
	packed, quotes := make([]byte, 0, len(line)/2), words.Quotes{Text: line}
	for at := 0; at < len(line); at++ {
		// A word is a name, or a key with its value, which may be quoted.
		start := at
		for at < len(line) && line[at] != ' ' {
			at += max(quotes.LengthAt(at), 1)
		}
		if at > start {
			packed = append(strconv.AppendInt(packed, int64(w.numberOf(line[start:at])), 36), ' ')
		}
	}
	return string(packed[:max(len(packed)-1, 0)])
}

func (w *wordList) numberOf(word string) int {
	number, isKnown := w.numbers[word]
	if !isKnown {
		number, word = len(w.words), strings.Clone(word)
		w.words, w.numbers[word] = append(w.words, word), number
		w.size += textSize(word) + len(`"",`)
	}
	return number
}
