package present

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
)

// Wrap breaks text between words into lines of at most width bytes. A longer
// word gets a line of its own.
func Wrap(text string, width int) []string {
	var lines []string
	for _, word := range strings.Fields(text) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+1+len(word) <= width {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}

// Command joins words into a line that this system's shell splits into the same words.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = quote(word, runtime.GOOS == "windows")
	}
	return strings.Join(quoted, " ")
}

func quote(word string, windows bool) string {
	plain := "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./:=+"
	if windows {
		plain += `\`
	}
	switch {
	case word != "" && strings.Trim(word, plain) == "":
		return word
	case windows:
		return `"` + strings.ReplaceAll(word, `"`, `\"`) + `"`
	default:
		return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
}

// Some joins the first few of some names, and counts the rest.
func Some(names []string) string {
	const most = 4
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most-1], ", "), len(names)-most+1)
}

// The formats for spellCounts.
const nameFirst, countFirst = "%s %d", "%[2]d %[1]s"

// spellCounts spells counts in the order of their names.
func spellCounts(counts map[string]int, format, separator string) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts = append(parts, fmt.Sprintf(format, name, counts[name]))
	}
	return strings.Join(parts, separator)
}
