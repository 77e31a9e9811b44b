package replay

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/server"
	"github.com/acreplay/acreplay/invariants/server/dupes"
	"github.com/acreplay/acreplay/invariants/server/ledger"
	"github.com/acreplay/acreplay/replay/internal/capture"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim/wire"
)

// Comparison is what the logs of one server's clients show together.
type Comparison struct {
	*dupes.Result
	// Verdict holds the findings of the comparison, and those of each client's own count.
	Verdict server.Verdict
	// Messages counts those that were read. Warnings each start with a log's name.
	Messages int
	Warnings []string

	recordings []*recording
}

// Compare reads each log once, and checks the rules across all their clients. The logs must stay open while the result is used.
func Compare(logs []*Log, o dupes.Options) (*Comparison, error) {
	c, judge := &Comparison{}, server.NewJudge(server.Options{Compare: &o, ItemsOnly: true})
	for i, log := range logs {
		r, err := log.recording()
		if err == nil {
			err = c.read(judge, i, r)
		}
		if err != nil {
			return nil, err
		}
		c.recordings = append(c.recordings, r)
	}
	c.Verdict = judge.Finish()
	c.Result = c.Verdict.Comparison
	return c, nil
}

// timeOnly stands for every message of which only the time counts, so that those which wait to be put in order are small.
var timeOnly = wire.NewStub(wire.In, false, 0, 0, 0, 0)

func (c *Comparison) read(judge *server.Judge, number int, from *recording) error {
	emitters := make([]record.Emitter, len(from.clients))
	takers := make([]func(*Record), len(from.clients))
	for i, source := range from.clients {
		if source != nil {
			source.Recording, source.Name, source.Among, source.Index = number, from.log.Name, len(from.clients), i
			client := judge.Add(*source)
			takers[i] = func(r *Record) { judge.Take(client, r.Entry()) }
		}
	}
	var slim Record
	warnings, err := from.scan(func(client int, r *Record) error {
		if takers[client] == nil || r.Message == nil || r.Assumed {
			return nil
		}
		c.Messages++
		slim = *r
		if !ledger.Reads(r.Message) {
			if r.Kind == RecordOut {
				return nil
			}
			slim.Message = timeOnly
		}
		emitters[client].Add(&slim, takers[client])
		return nil
	})
	for i := range emitters {
		emitters[i].Flush(takers[i])
	}
	if from.log.Header.Shrunk {
		warnings = append(warnings, "this log is cut down, so what it shows holds only if no message about the item was left out")
	}
	for _, warning := range warnings {
		c.Warnings = append(c.Warnings, from.log.Name+": "+warning)
	}
	return err
}

// recording is one file with all the clients in it.
type recording struct {
	log *Log
	// clients has nil for one of which too little is whole to judge.
	clients []*dupes.Source
	// scan yields every client's records in one pass, each with its ID in that client's log. It returns warnings about the file.
	scan func(yield func(client int, r *Record) error) ([]string, error)
}

func (l *Log) recording() (*recording, error) {
	switch {
	case l.file != nil && l.file.capture != nil:
		return l.everyClient(), nil
	case l.Header.Order != "":
		return nil, fmt.Errorf("%s: this log was reordered by a search, so it does not show what the server said when", l.Name)
	}
	repairs, err := l.repairs(0)
	if err != nil {
		return nil, err
	}
	scan := func(yield func(int, *Record) error) ([]string, error) {
		var numbered Record
		id := uint32(0)
		problems, err := l.Scan(func(r *Record) error {
			id++
			numbered = *r
			numbered.ID = id
			return yield(0, &numbered)
		})
		var warnings []string
		for _, p := range slices.Concat(problems, gap.Summarise(repairs.Gaps)) {
			warnings = append(warnings, p.Text)
		}
		return warnings, err
	}
	return &recording{l, []*dupes.Source{{Player: l.Header.Player, Dark: repairs.Dark, Clock: l.Header.ServerClock}}, scan}, nil
}

func (l *Log) everyClient() *recording {
	all := &recording{l, make([]*dupes.Source, len(l.file.clients)), l.scanEveryClient}
	for i, c := range l.file.clients {
		if c.Unfit == "" {
			all.clients[i] = &dupes.Source{Start: c.First, Dark: gap.NewDark(c.Gaps), Clock: c.Clock}
		}
	}
	return all
}

func (l *Log) scanEveryClient(yield func(int, *Record) error) ([]string, error) {
	// The stub that is left of a message with a flaw shows as one.
	warnings, err := l.readEveryClient(func(client int, r *Record, _ error) error { return yield(client, r) })
	return append(warnings, lossWarnings(l.file.clients)...), err
}

func (l *Log) readEveryClient(yield func(client int, r *Record, flaw error) error) ([]string, error) {
	in, err := l.file.source.Open()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", l.Name, err)
	}
	c, ids := l.file.capture, make([]uint32, len(l.file.clients))
	var r Record
	summary, err := capture.Read(in, c.format, capture.Options{Ports: c.options.Ports}, func(client int, m capture.Message) error {
		if client > len(ids) {
			return nil // the file has grown since it was opened
		}
		flaw := c.fill(&r, m)
		ids[client-1]++
		r.ID = ids[client-1]
		return yield(client-1, &r, flaw)
	})
	warnings := summary.Warnings
	if in.Damage != nil {
		warnings = append(warnings, in.Damage.Error())
	}
	if err != nil {
		return warnings, fmt.Errorf("%s: %w", l.Name, err)
	}
	return warnings, nil
}

// lossWarnings says what the capture lacks of its clients, in all.
func lossWarnings(clients []capture.Client) []string {
	var lossy, unfit []string
	for _, c := range clients {
		switch {
		case c.Unfit != "":
			unfit = append(unfit, fmt.Sprintf("client %d is left out: %s", c.Number, c.Unfit))
		case len(c.Gaps) > 0:
			lossy = append(lossy, strconv.Itoa(c.Number))
		}
	}
	var warnings []string
	if len(unfit) > 0 {
		warnings = append(warnings, words.Some(unfit, "\n  "))
	}
	if len(lossy) > 0 {
		warnings = append(warnings, fmt.Sprintf("the capture has gaps for %s (%s); 'replay --capture-client N' names each", words.Count(len(lossy), "client"), words.Some(lossy, ", ")))
	}
	return warnings
}
