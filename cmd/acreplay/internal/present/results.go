package present

import (
	"encoding/json"
	"strings"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/sim"
)

// Replay is the result of replaying one log.
type Replay struct {
	Log         string  `json:"log"`
	MessagesIn  int     `json:"messages_in"`
	MessagesOut int     `json:"messages_out"`
	Assumed     int     `json:"assumed"`
	Duration    float64 `json:"duration"`
	Hash        string  `json:"hash"`
	Coverage
	Findings Findings `json:"findings"`
	// Drift is nil if the log has no poses to measure it at.
	Drift *invariants.Drift `json:"drift,omitempty"`
	// Error says why the log could not be replayed.
	Error string `json:"error,omitempty"`
	// Contents is nil if nobody counted.
	Contents *Contents `json:"-"`
}

// Replay prints what was replayed, what was not covered, and what was found.
func (p *Printer) Replay(r *Replay) {
	p.Linef("%s: %s in, %d out, %.2f s, hash %s", r.Log, words.Count(r.MessagesIn, "message"), r.MessagesOut, r.Duration, r.Hash)
	if r.Contents != nil {
		p.contents(r)
	}
	if r.Assumed > 0 {
		p.Linef("The log has no login: %s assumed in its place, from what the log shows later.", words.Count(r.Assumed, "message"))
	}
	p.Coverage(r.Coverage)
	if r.Drift != nil {
		p.drift("the player", &r.Drift.Player)
		p.drift("other objects", &r.Drift.Others)
	}
	p.Findings(r.Findings)
}

// drift prints how far the client's movement ended from the recorded poses.
func (p *Printer) drift(whose string, d *invariants.Deviation) {
	if d.Count > 0 {
		p.Linef("Drift of %s at %s: median %.2f m and %.1f°, 90th percentile %.2f m and %.1f° (standing still: %.2f m and %.1f°).",
			whose, words.Count(d.Count, "pose"), d.Metres.Median, d.Degrees.Median, d.Metres.P90, d.Degrees.P90, d.StaysMetres.P90, d.StaysDegrees.P90)
	}
}

// State prints a state as JSON with a line for each object, list and wielded
// item, which suits grep and diff.
func (p *Printer) State(s *sim.State) {
	const brokenDepth = 2
	compact, err := json.Marshal(s)
	p.keep(err)
	var text []byte
	depth := 0
	newLine := func() { text = append(append(text, '\n'), strings.Repeat("  ", depth)...) }
	// A state's strings are keys and guids, so none holds punctuation.
	for i, c := range compact {
		switch c {
		case '{', '[':
			text = append(text, c)
			if depth++; depth <= brokenDepth && compact[i+1] != '}' && compact[i+1] != ']' {
				newLine()
			}
		case '}', ']':
			if depth--; depth < brokenDepth && compact[i-1] != '{' && compact[i-1] != '[' {
				newLine()
			}
			text = append(text, c)
		case ',', ':':
			if text = append(text, c); c == ',' && depth <= brokenDepth {
				newLine()
			} else {
				text = append(text, ' ')
			}
		default:
			text = append(text, c)
		}
	}
	p.Linef("%s", text)
}
