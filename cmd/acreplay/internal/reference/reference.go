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
	row     = regexp.MustCompile(`^\| ([A-Z]+-\d+) \| (.*) \|$`)
	finding = regexp.MustCompile("^(`[a-z-]+`(, )?)* ?\\| ")
	markup  = regexp.MustCompile("\\[([^\\]]*)\\]\\([^)]*\\)|[`*]")
)

// All returns the rules in the reference's order.
func All() (entries []Entry) {
	subject := ""
	for line := range strings.Lines(docs.Rules) {
		line = strings.TrimSpace(line)
		if found := heading.FindStringSubmatch(line); found != nil {
			subject = found[1]
		} else if found := row.FindStringSubmatch(line); found != nil {
			entries = append(entries, Entry{found[1], subject, markup.ReplaceAllString(finding.ReplaceAllString(found[2], ""), "$1")})
		}
	}
	return entries
}

// Find returns the rule with an id, or all of a family such as "OBJ", in any case.
func Find(id string) (found []Entry) {
	for _, e := range All() {
		if family, _, _ := strings.Cut(e.ID, "-"); strings.EqualFold(e.ID, id) || strings.EqualFold(family, id) {
			found = append(found, e)
		}
	}
	return found
}
