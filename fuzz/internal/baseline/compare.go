package baseline

import (
	"fmt"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// Standing says how well a log shows that a fault of the client is new. A greater one shows it better.
type Standing int

// The standings.
const (
	// Shared is a fault that the baseline has too, on the same object and at the same step.
	Shared Standing = iota
	// Unseen is a fault that comes after the baseline has crashed or hung.
	Unseen
	// Shadowed is a fault of an object about which the baseline may be wrong in another way.
	Shadowed
	// Apart is a fault where the baseline is right, in a log on which it is wrong elsewhere.
	Apart
	// Alone is a fault in a log on which the baseline has none, apart from those of a bare login. Only this one is new.
	Alone
)

// Suspect is one occurrence of a client's fault, with its standing.
type Suspect struct {
	invariants.Finding
	Standing Standing
}

// Comparison is how a client and its baseline fared on one log.
type Comparison struct {
	// Suspects holds the client's faults that are not Shared, those of the best standing first.
	Suspects []Suspect
	// Obstacles counts the causes of the baseline's faults that keep a suspect from being Alone.
	Obstacles int
	// Failure is the baseline's crash or hang, unless it has none or the client has the same.
	Failure *invariants.Finding
	// Before holds all the baseline's faults.
	Before []invariants.Finding
	// Mended holds the faults that only the baseline has. It is empty if there is a suspect, which could hide them in the client.
	Mended []invariants.Finding
}

// place tells one occurrence of a fault from all others. The level is left out, since a client that is wrong for a while is not right.
type place struct {
	cause  string
	guid   sim.GUID
	record uint32
	time   time.Duration
}

func placeOf(f invariants.Finding) place {
	if f.Rule == rule.ClientFailed {
		return place{cause: f.Rule, record: f.Record} // its time is that of the last answer, which depends on how the steps were batched
	}
	return place{f.Cause, f.GUID, f.Record, f.Time}
}

// without returns the faults that lie where none of the others does.
func without(faults, others []invariants.Finding) []invariants.Finding {
	taken := make(map[place]bool, len(others))
	for _, f := range others {
		taken[placeOf(f)] = true
	}
	return slices.DeleteFunc(slices.Clone(faults), func(f invariants.Finding) bool { return taken[placeOf(f)] })
}

// Compare plays a log on the baseline. result is the client's on the same log, with its occurrences.
func (b *Baseline) Compare(log *replay.Log, player sim.GUID, result *replay.Result) (*Comparison, error) {
	before, err := b.faults(log, player)
	if err != nil {
		return nil, err
	}
	now := Faults(result)
	onlyNow, onlyBefore := without(now, before), without(before, now)
	c := &Comparison{Before: before, Failure: failureAmong(onlyBefore)}
	if err := b.checkFailsAgain(log, player, c.Failure); err != nil {
		return nil, err
	}
	if len(onlyNow) == 0 {
		c.Mended = onlyBefore
		return c, nil
	}
	if c.Obstacles, err = b.countObstacles(log, player, before); err != nil {
		return nil, err
	}
	byObject := map[sim.GUID][]invariants.Finding{}
	for _, f := range onlyBefore {
		byObject[f.GUID] = append(byObject[f.GUID], f)
	}
	for _, f := range onlyNow {
		others := byObject[f.GUID]
		if f.Rule == rule.CombatReady {
			others = onlyBefore // it is checked only in a session with no error
		}
		c.Suspects = append(c.Suspects, Suspect{f, c.standingOf(f, others)})
	}
	slices.SortStableFunc(c.Suspects, func(a, b Suspect) int { return int(b.Standing - a.Standing) })
	return c, nil
}

// checkFailsAgain tells a crash that the log causes, which is an old fault like any other, from a baseline that just dies.
func (b *Baseline) checkFailsAgain(log *replay.Log, player sim.GUID, failure *invariants.Finding) error {
	if failure == nil {
		return nil
	}
	faults, err := b.faults(log, player)
	if again := failureAmong(faults); err == nil && (again == nil || placeOf(*again) != placeOf(*failure)) {
		return Unusable(fmt.Errorf("it does not fail at the same step each time, but once %s", failure.Message))
	}
	return err
}

// countObstacles counts the causes of the baseline's faults on a log, apart from those that the log's login shows by itself.
func (b *Baseline) countObstacles(log *replay.Log, player sim.GUID, faults []invariants.Finding) (int, error) {
	if len(faults) == 0 {
		return 0, nil
	}
	causes := map[string]bool{}
	for _, f := range faults {
		causes[f.Cause] = true
	}
	atLogin, err := b.faultsAtLogin(log, player)
	for _, f := range atLogin {
		delete(causes, f.Cause)
	}
	return len(causes), err
}

// standingOf takes a fault that the baseline lacks, and the faults of the same object that only the baseline has.
func (c *Comparison) standingOf(f invariants.Finding, others []invariants.Finding) Standing {
	switch {
	case c.Failure != nil && f.Rule == rule.ClientFailed:
		return Shadowed
	case c.Failure != nil && f.Time >= c.Failure.Time:
		return Unseen
	case slices.ContainsFunc(others, func(old invariants.Finding) bool { return mayHide(old, f) }):
		return Shadowed
	case c.Obstacles > 0:
		return Apart
	}
	return Alone
}

// mayHide reports whether a fault of the baseline could keep a later one of the same object from being found in it.
// One in what is sent leaves the object's state to be judged, but for the checks at the session's end.
func mayHide(old, later invariants.Finding) bool {
	isSent := func(f invariants.Finding) bool { return rule.Named(f.Rule).Needs.Has(sim.FieldSent) }
	return old.Time <= later.Time && (!isSent(old) || isSent(later) || later.Quiet)
}
