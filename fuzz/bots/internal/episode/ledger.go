package episode

import (
	"slices"
	"time"

	"github.com/acreplay/acreplay/fuzz/bots/script"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server"
	"github.com/acreplay/acreplay/invariants/server/dupes"
)

// ledger holds both bots' recordings to the rules on servers, as they grow.
type ledger struct {
	judge  *server.Judge
	origin time.Duration
	// taken counts the records of each that the judge has had.
	taken [2]int
	// dealt holds by how much purchases and sales should have changed the total of each kind.
	dealt map[script.Kind]span
}

// span is the least and the most that a number may be.
type span struct{ least, most int64 }

func newLedger(g *Group) *ledger {
	l := &ledger{origin: g.origin(), dealt: map[script.Kind]span{}}
	l.judge = server.NewJudge(server.Options{Compare: &dupes.Options{SameClock: true}, Deal: func(class uint32, least, most int64) {
		kind := g.Kit.KindOf(class)
		l.dealt[kind] = span{l.dealt[kind].least + least, l.dealt[kind].most + most}
	}})
	for i, role := range script.Bots {
		l.judge.Add(dupes.Source{Recording: i, Among: 1, Name: "the recording of " + string(role)})
	}
	return l
}

func (l *ledger) catchUp(g *Group) {
	for i, b := range g.bots {
		for ; l.taken[i] < len(b.records); l.taken[i]++ {
			e := b.records[l.taken[i]].Entry()
			e.At -= l.origin
			l.judge.Take(i, e)
		}
	}
}

func isServers(f rule.Finding) bool { return f.Level != rule.Info && f.Fault == rule.ServerFault }

// hasError reports whether either bot's messages have shown one so far.
func (l *ledger) hasError(g *Group) bool {
	l.catchUp(g)
	findings := slices.Concat(l.judge.Client(0).Findings(), l.judge.Client(1).Findings())
	return slices.ContainsFunc(findings, func(f rule.Finding) bool { return isServers(f) && f.Level == rule.Error })
}

// finish returns the errors and warnings.
func (l *ledger) finish(g *Group) []rule.Finding {
	l.catchUp(g)
	across := l.judge.Finish().Comparison.Findings()
	var all []rule.Finding
	for i, role := range script.Bots {
		for _, f := range l.judge.Client(i).Findings() {
			f.Message = "for bot " + string(role) + ", " + f.Message
			all = append(all, f)
		}
	}
	return slices.DeleteFunc(append(all, across...), func(f rule.Finding) bool { return !isServers(f) })
}
