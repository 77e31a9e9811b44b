package present

import (
	"strings"

	"github.com/acreplay/acreplay/internal/words"
)

// Live is the verdict on the clients of a server or a proxy.
type Live struct {
	Clients     int    `json:"clients"`
	MessagesIn  int    `json:"messages_in"`
	MessagesOut int    `json:"messages_out"`
	Seed        uint64 `json:"seed"`
	// Served is the most of a log's Servable messages that a client was sent. In a world the two are equal.
	Served   int `json:"served,omitempty"`
	Servable int `json:"servable,omitempty"`
	// Ignored counts the datagrams that were neither a client's nor a login.
	Ignored int `json:"ignored"`
	// Held counts the messages that were held, by rule.
	Held       map[string]int `json:"held,omitempty"`
	Recordings []string       `json:"recordings"`
	Findings   Findings       `json:"findings"`
	Decided    map[string]int `json:"decided,omitempty"`
	UndecidedCounts
	// Notes says what was not judged.
	Notes []string `json:"notes,omitempty"`
}

// Live prints the verdict, who came, what was not judged, and the findings.
func (p *Printer) Live(l *Live) {
	if l.Clients == 0 {
		p.Verdict("No client logged in, so nothing was judged.", func() { p.ignored(l) })
		return
	}
	p.verdictOn(l.Findings, func() {
		p.Linef("%s: %s in, %d out", words.Count(l.Clients, "client"), words.Count(l.MessagesIn, "message"), l.MessagesOut)
		p.ignored(l)
		if len(l.Recordings) > 0 {
			p.Linef("Recorded in %s.", words.Some(l.Recordings, ", "))
		}
		if len(l.Notes) > 0 {
			p.Linef("%s", strings.Join(l.Notes, "\n"))
		}
		p.extent(l.Decided, l.UndecidedCounts)
		p.paragraphs(l.Findings)
	})
}

func (p *Printer) ignored(l *Live) {
	if l.Ignored > 0 {
		p.Linef("Ignored %s that came from no client.", words.Count(l.Ignored, "datagram"))
	}
}
