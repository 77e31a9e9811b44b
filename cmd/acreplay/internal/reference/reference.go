// Package reference reads the project's rule reference, which has a line for every id that an output can cite.
package reference

import (
	"regexp"
	"strings"

	"github.com/acreplay/acreplay/docs"
)

// Entry is one rule.
type Entry struct {
	ID string `json:"id"`
	// Subject is that of its family.
	Subject string `json:"subject"`
	Text    string `json:"text"`
}

var (
	heading = regexp.MustCompile(`^## [A-Z]+: (.*)$`)
	row     = regexp.MustCompile(`^\| (([A-Z]+)-\d+) \| (.*) \|$`)
	finding = regexp.MustCompile("^(`[a-z-]+`(, )?)* ?\\| ")
	markup  = regexp.MustCompile("\\[([^\\]]*)\\]\\([^)]*\\)|[`*]")
)

// Find returns the rule with an id, or all of a family such as "OBJ", in any case. The result is never nil.
func Find(id string) []Entry {
	entries, subject := []Entry{}, ""
	for line := range strings.Lines(docs.Rules) {
		line = strings.TrimSpace(line)
		if found := heading.FindStringSubmatch(line); found != nil {
			subject = found[1]
		} else if found := row.FindStringSubmatch(line); found != nil {
			ownID, family, text := found[1], found[2], found[3]
			if strings.EqualFold(ownID, id) || strings.EqualFold(family, id) {
				entries = append(entries, Entry{ownID, subject, markup.ReplaceAllString(finding.ReplaceAllString(text, ""), "$1")})
			}
		}
	}
	return entries
}
