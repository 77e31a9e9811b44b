package present

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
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
	// Decided counts the exchanges on which the server was judged, by kind.
	Decided map[string]int `json:"decided,omitempty"`
	UndecidedCounts
	// Drift is nil if the log has no poses to measure it at.
	Drift *invariants.Drift `json:"drift,omitempty"`
	// Error says why the log could not be replayed.
	Error string `json:"error,omitempty"`
	// Contents is nil if nobody counted.
	Contents *Contents `json:"-"`
}

// NewReplay returns the summary of a log's result.
func NewReplay(log string, r *replay.Result, findings Findings) *Replay {
	s := &Replay{
		Log: log, MessagesIn: r.MessagesIn, MessagesOut: r.MessagesOut, Assumed: r.Assumed, Duration: float64(r.Duration) / 1e9, Hash: r.Hash,
		Coverage: Cover(r.Client, false), Findings: findings, Decided: r.Decided, UndecidedCounts: SumUndecided(r.Undecided, r.Lacking), Drift: r.Drift,
	}
	if r.Thinned {
		s.Notes = append(s.Notes, `To save time, the client was not asked for its state after every position update. With "changes" in its hello it would be.`)
	}
	return s
}

// UndecidedCounts counts the findings that a gap in a recording could explain, in all and by rule.
type UndecidedCounts struct {
	Undecided      int            `json:"undecided"`
	UndecidedRules map[string]int `json:"undecided_rules,omitempty"`
	// Lacking counts the same by what the recording lacks.
	Lacking rule.Counts `json:"undecided_lacking,omitempty"`
}

// SumUndecided takes the counts by rule, and by lack for those that name theirs. The others are for want of messages.
func SumUndecided(byRule, byLack map[string]int) UndecidedCounts {
	u := UndecidedCounts{UndecidedRules: byRule}
	for _, count := range byRule {
		u.Undecided += count
	}
	u.Lacking.AddAll(byLack)
	rest := u.Undecided
	for _, count := range byLack {
		rest -= count
	}
	if rest > 0 {
		u.Lacking.Add(gap.Messages.String(), rest)
	}
	return u
}

// Replay prints the verdict, what was replayed, what was not checked, and the findings.
func (p *Printer) Replay(r *Replay) {
	p.verdictOn(r.Findings, func() {
		p.Linef("%s: %s from the server and %d from the client, in %.2f s.", r.Log, words.Count(r.MessagesIn, "message"), r.MessagesOut, r.Duration)
		if r.Contents != nil {
			p.contents(r)
		}
		if r.Assumed > 0 {
			p.Linef("The log lacks its login or some descriptions, so acreplay made up %s from what the log shows later.", words.Count(r.Assumed, "message"))
		}
		p.extent(r.Decided, r.UndecidedCounts)
		p.Coverage(r.Coverage)
		if p.Verbose {
			p.Linef("The replay has the hash %s.", r.Hash)
		}
		if p.Verbose && r.Drift != nil {
			p.drift("the player", &r.Drift.Player)
			p.drift("other objects", &r.Drift.Others)
		}
		p.paragraphs(r.Findings)
	})
}

// extent says on which exchanges the server was judged, and what the recording leaves open (GAP-4, LED-7).
func (p *Printer) extent(decided map[string]int, u UndecidedCounts) {
	if len(decided) > 0 {
		p.Linef("The server was judged on these exchanges: %s.", spellCounts(decided, countFirst, "; "))
	}
	if u.Undecided > 0 {
		p.Linef("Some checks are undecided, because the recording lacks %s: %s.", strings.Join(slices.Sorted(maps.Keys(u.Lacking)), ", or "), spellCounts(u.UndecidedRules, nameFirst, ", "))
	}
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
	isQuoted, isEscaped := false, false
	for i, c := range compact {
		if isQuoted || c == '"' {
			isQuoted, isEscaped = isQuoted != (c == '"' && !isEscaped), c == '\\' && !isEscaped
			text = append(text, c)
			continue
		}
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
