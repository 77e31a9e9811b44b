package present

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// incidentsListed bounds how many of one cause are printed.
const incidentsListed = 20

// Dupes is what the logs of one server show together.
type Dupes struct {
	Logs       []string `json:"logs"`
	Clients    int      `json:"clients"`
	Characters int      `json:"characters"`
	Messages   int      `json:"messages"`
	Holdings   int      `json:"holdings"`
	Transfers  int      `json:"transfers"`
	// Compared is false if no two characters' times could be aligned, so that nothing was judged.
	Compared  bool     `json:"compared"`
	Unaligned []string `json:"unaligned,omitempty"`
	Findings  Findings `json:"findings"`
	// Incidents holds every occurrence of the findings that take two clients to see.
	Incidents []Incident `json:"incidents"`
	// Decided counts the exchanges on which each client's count was judged.
	Decided map[string]int `json:"decided,omitempty"`
	UndecidedCounts

	clocks []string
	names  map[sim.GUID]string
}

// Incident is one item and two characters.
type Incident struct {
	Cause   string   `json:"cause"`
	GUID    sim.GUID `json:"guid"`
	Message string   `json:"message"`
	Overlap float64  `json:"overlap"`
	Sides   [2]Side  `json:"sides"`
}

// Side is one character's part in an incident.
type Side struct {
	Player sim.GUID `json:"player"`
	Log    string   `json:"log"`
	Client int      `json:"client"`
	From   float64  `json:"t"`
	Until  float64  `json:"until"`
	Began  string   `json:"began,omitempty"`
	Record uint32   `json:"record,omitempty"`
	// Saved is the path of its excerpt.
	Saved string `json:"saved,omitempty"`
}

// NewDupes returns the summary of a result.
func NewDupes(r *replay.Comparison, logs []string, findings Findings) *Dupes {
	d := &Dupes{
		Logs: logs, Clients: r.Clients, Characters: r.Characters, Messages: r.Messages, Holdings: r.Holdings, Transfers: r.Transfers,
		Compared: r.Compared, Unaligned: r.Unaligned, Findings: findings, Incidents: []Incident{},
		Decided: r.Verdict.Decided, UndecidedCounts: SumUndecided(r.Verdict.Undecided, r.Verdict.Lacking),
		clocks: r.Clocks, names: r.Names,
	}
	seconds := func(t time.Duration) float64 { return float64(t) / 1e9 }
	for _, found := range r.Incidents {
		incident := Incident{Cause: found.Cause, GUID: found.GUID, Message: found.Message, Overlap: seconds(found.Overlap)}
		for i, s := range found.Sides {
			incident.Sides[i] = Side{
				Player: s.Player, Log: logs[s.Recording], Client: s.Client + 1,
				From: seconds(s.From), Until: seconds(s.Until), Began: s.Began.Name, Record: s.Began.ID,
			}
		}
		d.Incidents = append(d.Incidents, incident)
	}
	return d
}

// Dupes prints the verdict, what was compared, and each cause with its incidents.
func (p *Printer) Dupes(d *Dupes) { p.verdictOn(d.Findings, func() { p.compared(d) }) }

func (p *Printer) compared(d *Dupes) {
	p.Linef("%s, %s, %s, %s", words.Count(len(d.Logs), "log"), words.Count(d.Clients, "client"), words.Count(d.Characters, "character"), words.Count(d.Messages, "message"))
	if d.Compared {
		p.Linef("Compared %s and %s, with times from %s.", words.Count(d.Holdings, "holding"), words.Count(d.Transfers, "transfer"), strings.Join(d.clocks, " and "))
	}
	if len(d.Unaligned) > 0 {
		p.Linef("These hold no reading of the server's clock, so they are compared with no other log: %s. If all times count from one moment, add --same-clock.", Some(d.Unaligned))
	}
	p.extent(d.Decided, d.UndecidedCounts)
	for _, f := range d.Findings {
		incidents := slices.DeleteFunc(slices.Clone(d.Incidents), func(i Incident) bool { return i.Cause != f.Cause })
		var told []string
		if len(incidents) == 0 {
			told = []string{indented(f.Message, "    ")} // one client's own count shows it
		}
		for _, incident := range incidents[:min(len(incidents), incidentsListed)] {
			told = append(told, d.tell(incident))
		}
		if more := len(incidents) - incidentsListed; more > 0 {
			told = append(told, fmt.Sprintf("and %d more; --json lists all", more))
		}
		p.Linef("")
		p.finding(f, strings.Join(told, "\n  "))
	}
}

// tell returns an incident's message with names, and the command that shows it from the saved sides.
func (d *Dupes) tell(i Incident) string {
	text := i.Message
	for _, g := range slices.Compact([]sim.GUID{i.GUID, i.Sides[0].Player, i.Sides[1].Player}) {
		if name := d.names[g]; name != "" {
			text = strings.Replace(text, g.String(), fmt.Sprintf("%v %q", g, name), 1)
		}
	}
	if i.Sides[1].Saved != "" {
		text += "\nreproduce: " + shellquote.Join("acreplay", "dupes", "--same-clock", i.Sides[0].Saved, i.Sides[1].Saved)
	}
	return indented(text, "    ")
}
