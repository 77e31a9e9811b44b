package present

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/acreplay/acreplay/internal/words"
)

// Shards tells which shards of a campaign were merged.
type Shards struct {
	Command  string     `json:"command"`
	Count    int        `json:"count"`
	Merged   int        `json:"merged"`
	Missing  []int      `json:"missing"`
	Rejected []Rejected `json:"rejected"`
	// Duplicates lists the directories of shards that were merged from another.
	Duplicates []string `json:"duplicates,omitempty"`
}

// Rejected is a result that was left out.
type Rejected struct {
	Dir    string `json:"dir"`
	Reason string `json:"reason"`
}

// Problems returns a line for all that keeps the merge from being the whole campaign.
func (s Shards) Problems() []string {
	var lines []string
	for _, r := range s.Rejected {
		lines = append(lines, fmt.Sprintf("left out %s: %s", r.Dir, r.Reason))
	}
	if len(s.Missing) > 0 {
		lines = append(lines, fmt.Sprintf("missing %s of %d: %s", words.Count(len(s.Missing), "shard"), s.Count, ranges(s.Missing)))
	}
	return lines
}

// ranges spells rising numbers as schedulers take them: "2,5-7".
func ranges(numbers []int) string {
	var parts []string
	for from := 0; from < len(numbers); {
		to := from
		for to+1 < len(numbers) && numbers[to+1] == numbers[to]+1 {
			to++
		}
		part := strconv.Itoa(numbers[from])
		if to > from {
			part += "-" + strconv.Itoa(numbers[to])
		}
		parts = append(parts, part)
		from = to + 1
	}
	return strings.Join(parts, ",")
}

// AddShards has the verdict say what was merged into a directory, and what was not.
func (p *Printer) AddShards(s Shards, dir string) {
	p.remarks = append(p.remarks, fmt.Sprintf("merged %d of %s of %s into %s", s.Merged, words.Count(s.Count, "shard"), s.Command, dir))
	if len(s.Duplicates) > 0 {
		p.remarks = append(p.remarks, "ignored "+words.Count(len(s.Duplicates), "duplicate"))
	}
	p.remarks = append(p.remarks, s.Problems()...)
}
