package replay

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/acreplay/acreplay/internal/words"
	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/replay/internal/capture"
	"github.com/acreplay/acreplay/replay/record"
)

// OpenWhole is Open for a file that may hold several clients. The log is only for Recording and Close.
func (tools) OpenWhole(path string, o OpenOptions) (*Log, error) { return openPath(path, o, true) }

// Recording returns all the clients of a log. It reads from l, which must stay open.
func (tools) Recording(l *Log) (*record.Recording, error) {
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
		for _, p := range slices.Concat(problems, gapProblems(repairs.Gaps)) {
			warnings = append(warnings, p.Text)
		}
		return warnings, err
	}
	client := record.Client{Player: l.Header.Player, Dark: repairs.Dark, Clock: l.Header.ServerClock}
	return &record.Recording{Name: l.Name, Clients: []record.Client{client}, Shrunk: l.Header.Shrunk, Scan: scan}, nil
}

func (l *Log) everyClient() *record.Recording {
	recording := &record.Recording{Name: l.Name, Scan: l.scanEveryClient}
	for _, c := range l.file.clients {
		recording.Clients = append(recording.Clients, record.Client{Start: c.First, Dark: gap.NewDark(c.Gaps), Clock: c.Clock, Unfit: c.Unfit})
	}
	return recording
}

func (l *Log) scanEveryClient(yield func(int, *Record) error) ([]string, error) {
	in, err := l.file.source.Open()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", l.Name, err)
	}
	c, ids := l.file.capture, make([]uint32, len(l.file.clients))
	var r Record
	warnings, err := capture.ReadAll(in, c.format, c.options.Ports, func(client int, m capture.Message) error {
		if client > len(ids) {
			return nil // the file has grown since it was opened
		}
		_ = c.fill(&r, m) // the stub that is left of such a message shows as one
		ids[client-1]++
		r.ID = ids[client-1]
		return yield(client-1, &r)
	})
	if in.Damage != nil {
		warnings = append(warnings, in.Damage.Error())
	}
	if err != nil {
		return warnings, fmt.Errorf("%s: %w", l.Name, err)
	}
	return append(warnings, lossWarnings(l.file.clients)...), nil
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
