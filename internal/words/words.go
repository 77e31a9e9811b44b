// Package words spells numbers of things and lists for messages.
package words

import (
	"fmt"
	"strings"
)

// listedMax bounds what Some lists.
const listedMax = 20

// Count returns n and a noun with a regular plural: "1 run", "2 runs".
func Count[N int | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Some joins the first few items, and counts the rest.
func Some(items []string, separator string) string {
	if len(items) <= listedMax {
		return strings.Join(items, separator)
	}
	return fmt.Sprintf("%s%sand %d more", strings.Join(items[:listedMax], separator), separator, len(items)-listedMax)
}
