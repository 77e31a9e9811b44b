package redact

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/acreplay/acreplay/sim/wire"
)

// Texts takes the private text of a log's messages out of what is said about them, such as a finding that quotes a message or a client's stderr.
// The zero value is ready.
type Texts struct{ seen map[string]bool }

const (
	leftOut = "(private)"
	// shortestBare is the length from which a text is replaced outside quotes too. A shorter one may be any word of a finding.
	shortestBare = 6
)

// hexMessage matches what may be a message in hex, whole or cut short.
var hexMessage = regexp.MustCompile(`[0-9a-fA-F]{20,}`)

// Learn notes the private text of a message. It has any only if its log was written by hand or opened with all messages.
func (t *Texts) Learn(m *wire.Message) {
	if layout := m.Kind.Layout(); layout == nil || !layout.HasPrivate {
		return
	}
	fields, _ := m.Fields() // what does not decode is never spelled
	if fields == nil {
		return
	}
	for _, v := range fields.Leaves() {
		if v.Field.IsPrivate && v.Text != "" {
			if t.seen == nil {
				t.seen = map[string]bool{}
			}
			t.seen[v.Text] = true
		}
	}
}

// Redactor returns a function that replaces each of those texts, and any message in hex if there was one.
func (t *Texts) Redactor() func(string) string {
	if len(t.seen) == 0 {
		return func(text string) string { return text }
	}
	var pairs []string
	for _, text := range slices.Backward(slices.Sorted(maps.Keys(t.seen))) { // so that a text comes before any that it begins with
		pairs = append(pairs, strconv.Quote(text), leftOut)
		if len(text) >= shortestBare {
			pairs = append(pairs, text, leftOut)
		}
	}
	replacer := strings.NewReplacer(pairs...)
	return func(text string) string { return hexMessage.ReplaceAllLiteralString(replacer.Replace(text), leftOut) }
}
