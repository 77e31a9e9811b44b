package words

import (
	"fmt"
	"strings"
)

// Unknown returns the error for a name that is none of the known ones, which it lists. kind says of what.
func Unknown(kind, name string, known []string) error {
	if meant := Nearest(name, known); meant != "" {
		return fmt.Errorf("unknown %s %.100q: did you mean %q? Else want one of %s", kind, name, meant, strings.Join(known, ", "))
	}
	return fmt.Errorf("unknown %s %.100q: want one of %s", kind, name, strings.Join(known, ", "))
}

// Suggest returns the end of an error that names what a word was likely meant to be, or "".
func Suggest(word string, known []string) string {
	if meant := Nearest(word, known); meant != "" {
		return fmt.Sprintf("; did you mean %q?", meant)
	}
	return ""
}

// Nearest returns the known word that a slip of the hand, or stopping short, would turn into word, or "".
func Nearest(word string, known []string) (nearest string) {
	const longest, shortestPart = 100, 4
	word = strings.ToLower(word[:min(len(word), longest)])
	tolerated := max(1, min(len(word)/3, 3))
	least := tolerated + 2
	for _, candidate := range known {
		slips := slipsBetween(word, strings.ToLower(candidate))
		if slips > tolerated && len(word) >= shortestPart && strings.Contains(strings.ToLower(candidate), word) {
			slips = tolerated + 1
		} else if slips > tolerated {
			continue
		}
		if slips < least {
			nearest, least = candidate, slips
		}
	}
	return nearest
}

// slipsBetween counts the letters that must be added, dropped, changed or swapped with the next to turn a into b.
func slipsBetween(a, b string) int {
	slips := make([][]int, len(a)+1)
	for i := range slips {
		slips[i] = make([]int, len(b)+1)
		for j := range slips[i] {
			switch {
			case i == 0 || j == 0:
				slips[i][j] = i + j
			case a[i-1] == b[j-1]:
				slips[i][j] = slips[i-1][j-1]
			default:
				slips[i][j] = 1 + min(slips[i-1][j-1], slips[i-1][j], slips[i][j-1])
			}
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				slips[i][j] = min(slips[i][j], slips[i-2][j-2]+1)
			}
		}
	}
	return slips[len(a)][len(b)]
}
