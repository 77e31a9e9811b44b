package report

import (
	"regexp"
	"strconv"
	"strings"
)

// wordList holds each word of the rows' lines once. Most come very often, so a line of their numbers takes a fraction of the room.
type wordList struct {
	words   []string
	numbers map[string]int
	// size is about what the words take in the page.
	size int
}

// lineWord matches a name, or a key with its value, which may be quoted.
var lineWord = regexp.MustCompile(`(?:"(?:[^"\\]|\\.)*"|[^ ])+`)

// pack returns the numbers of a line's words, in base 36 and with spaces between.
func (w *wordList) pack(line string) string {
	if w.numbers == nil {
		w.numbers = map[string]int{}
	}
	words := lineWord.FindAllString(line, -1)
	for i, word := range words {
		number, isKnown := w.numbers[word]
		if !isKnown {
			number = len(w.words)
			w.words, w.numbers[word] = append(w.words, strings.Clone(word)), number
			w.size += textSize(word) + len(`"",`)
		}
		words[i] = strconv.FormatInt(int64(number), 36)
	}
	return strings.Join(words, " ")
}
