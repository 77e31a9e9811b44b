package bots

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/acreplay/acreplay/fuzz/bots/internal/episode"
	"github.com/acreplay/acreplay/fuzz/bots/script"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/record"
)

// maxWaiting bounds the failures that wait to be shrunk.
const maxWaiting = 100

// triage turns failing episodes into findings, with one for each fault.
type triage struct {
	// waiting holds the failures that nobody has looked into yet, and hunts those being shrunk.
	waiting []failure
	hunts   []*hunt
	// hunted counts the hunts so far by the cause of their symptom.
	hunted map[string]int
	// listed holds the triggers of the causes that the user knows of, and cutOff the episodes that the server's death has ended.
	listed []episode.Trigger
	cutOff []*episode.Outcome
}

// failure is one symptom of an episode.
type failure struct {
	*episode.Outcome
	symptom episode.Symptom
}

func (f failure) isRecorded() bool { return f.Records[0] != nil }

// fault is what tells one finding from another.
type fault struct {
	trigger episode.Trigger
	symptom episode.Symptom
	// rules holds all that its cases have broken, and needs the triggers of the requests of its shrunk case.
	rules []string
	needs []episode.Trigger
	// hunts counts the failures that were shrunk to it.
	hunts int
}

// explains reports whether a failure is most likely this fault again.
func (f *fault) explains(other failure) bool {
	return slices.Contains(f.rules, other.symptom.Rule) && slices.ContainsFunc(slices.Concat(other.Steps...), func(s episode.Sent) bool {
		return f.trigger.Covers(s.Trigger) && (concerns(s, other.symptom.Kind) || s.Item == "")
	})
}

func concerns(s episode.Sent, kind script.Kind) bool {
	return kind == "" || slices.Contains(s.Kinds, kind)
}

// avoided returns the triggers that an episode is to steer round. Now and then it leaves one in, since a graver fault may share it.
func (s *swarm) avoided(rng *rand.Rand) (triggers []episode.Trigger) {
	const oneIn = 32
	for _, f := range s.result.Findings {
		if rng.IntN(oneIn) > 0 {
			triggers = append(triggers, f.trigger)
		}
	}
	for _, t := range s.listed {
		// Until it is found, it is left in more often, to show whether it is still there.
		if !slices.ContainsFunc(s.result.Findings, func(f *Finding) bool { return f.trigger == t }) && rng.IntN(oneIn/4) > 0 {
			triggers = append(triggers, t)
		}
	}
	return triggers
}

// examine takes the outcome of a generated episode. Each kind of item may have been struck by another fault.
func (s *swarm) examine(o *episode.Outcome) {
	if o == nil {
		return
	}
	if s.Played != nil {
		s.Played(recordingsOf(o))
	}
	if s.noteDeath(o) {
		return
	}
	// Recordings are large, and a failure that waits needs them only if it may be the one to show its rule.
	bare := *o
	bare.Records = [2][]record.Record{}
	var kinds []script.Kind
	for _, symptom := range o.Symptoms {
		f := failure{o, symptom}
		if s.hasRule(symptom.Rule) || slices.ContainsFunc(s.waiting, func(other failure) bool { return other.symptom.Rule == symptom.Rule && other.isRecorded() }) {
			f.Outcome = &bare
		}
		if !slices.Contains(kinds, symptom.Kind) {
			kinds, s.waiting = append(kinds, symptom.Kind), append(s.waiting, f)
		}
	}
	s.startHunts()
}

// startHunts begins to shrink the failures that no finding explains. The rarest symptom goes first.
// A warning, and anything after the time is up, is shrunk only if its rule is a new one.
func (s *swarm) startHunts() {
	s.waiting = slices.DeleteFunc(s.waiting, s.countIfKnown)
	if s.hunted == nil {
		s.hunted = map[string]int{}
	}
	const groupsPerHunt = 6
	for len(s.hunts) <= s.Groups/groupsPerHunt && !s.isDead {
		slices.SortStableFunc(s.waiting, func(a, b failure) int {
			return cmp.Or(a.symptom.Level.Compare(b.symptom.Level), s.hunted[a.key()]-s.hunted[b.key()])
		})
		s.waiting = s.waiting[:min(len(s.waiting), maxWaiting)]
		at := slices.IndexFunc(s.waiting, func(f failure) bool { return !s.isBeingHunted(f) })
		if at < 0 {
			return
		}
		next := s.waiting[at]
		s.waiting = slices.Delete(s.waiting, at, at+1)
		if isUrgent := !s.isTimeUp() && next.symptom.Level == rule.Error; isUrgent || !s.hasRule(next.symptom.Rule) {
			s.hunted[next.key()]++
			s.startHunt(next)
		}
	}
}

// isBeingHunted reports whether so many failures like this one are being shrunk that one of them will likely explain it.
func (s *swarm) isBeingHunted(f failure) bool {
	alike, most := 0, 3
	if f.symptom.Rule != rule.CensusTotal {
		most = 1 // any other symptom says more of its cause
	}
	for _, h := range s.hunts {
		if h.firstKey == f.key() {
			alike++
		}
	}
	return alike >= most
}

// countIfKnown counts a failure as the finding that explains it, and reports whether there is one.
func (s *swarm) countIfKnown(f failure) bool {
	// A long case may be a roundabout way to its fault, so a few more are shrunk.
	const short, enough = 2, 3
	at := slices.IndexFunc(s.result.Findings, func(known *Finding) bool {
		return known.explains(f) && (known.Case.Requests() <= short || known.hunts >= enough || len(s.hunts) > 1 || s.isTimeUp())
	})
	if at >= 0 {
		s.result.Findings[at].Count++
	}
	return at >= 0
}

// key is the same for failures that look alike before they are shrunk.
func (f failure) key() string {
	key := f.symptom.Cause
	for _, other := range f.Symptoms {
		if other.Kind == f.symptom.Kind && other.Cause > key {
			key += " " + other.Cause
		}
	}
	return key
}

func (s *swarm) hasRule(name string) bool {
	return slices.ContainsFunc(s.result.Findings, func(f *Finding) bool { return slices.Contains(f.rules, name) }) ||
		slices.ContainsFunc(s.hunts, func(h *hunt) bool { return h.symptom.Rule == name })
}

// concludeAll reports what is not shrunk yet, unless a finding has the same rule. So no failure can end as a pass.
func (s *swarm) concludeAll() {
	s.reportDeath()
	var unshrunk []failure
	for _, h := range s.hunts {
		unshrunk = append(unshrunk, h.failure)
	}
	s.hunts = nil
	for _, f := range slices.Concat(unshrunk, s.waiting) {
		if !s.hasRule(f.symptom.Rule) && f.isRecorded() {
			found := newFinding(f, episode.Trigger{Verb: "episode"})
			s.result.Findings = append(s.result.Findings, found)
			s.publish(found)
		}
	}
}

// newFinding names a failure after the gravest symptom of its kind of item, and after a trigger.
func newFinding(f failure, trigger episode.Trigger) *Finding {
	symptoms := slices.DeleteFunc(slices.Clone(f.Symptoms), func(other episode.Symptom) bool {
		return other.Kind != f.symptom.Kind && other.Kind != "" && f.symptom.Kind != "" && trigger.Verb == "episode"
	})
	found := &Finding{Finding: symptoms[0].Finding, Case: f.Case(), Recordings: recordingsOf(f.Outcome), fault: fault{trigger: trigger, symptom: symptoms[0], hunts: 1}}
	cause := found.Rule + "/" + trigger.String()
	found.Cause, found.Root, found.Count, found.Record = cause, cause, 1, 0
	for _, symptom := range symptoms {
		if !slices.Contains(found.rules, symptom.Rule) {
			if found.rules = append(found.rules, symptom.Rule); len(found.rules) > 1 {
				found.Others = append(found.Others, symptom.Finding)
			}
		}
	}
	return found
}

func recordingsOf(o *episode.Outcome) (logs [2]*replay.Log) {
	for i, records := range o.Records {
		name := "bot " + string(script.Bots[i])
		logs[i] = replay.NewLog(name, replay.Header{Title: "one episode of " + name}, records)
	}
	return logs
}

// includes reports whether another fault is this one again: its case cannot do without a request that has this one's trigger.
func (f *fault) includes(other *fault) bool {
	isTelling := f.trigger.Facts != 0 && f.symptom.Level == rule.Error || slices.Contains(f.rules, other.symptom.Rule)
	return isTelling && (f.trigger == other.trigger || slices.ContainsFunc(other.needs, f.trigger.Covers))
}

// add makes a shrunk case a finding, or counts it as one that is known already.
func (s *swarm) add(found *Finding) {
	absorb := func(into, other *Finding) {
		into.Count, into.rules, into.hunts = into.Count+other.Count, append(into.rules, other.rules...), into.hunts+other.hunts
	}
	isSimpler := func(known *Finding) bool {
		order := cmp.Or(found.Case.Requests()-known.Case.Requests(), found.symptom.Rank()-known.symptom.Rank())
		return order < 0 && known.trigger.Covers(found.trigger)
	}
	for _, known := range s.result.Findings {
		if known.includes(&found.fault) && !isSimpler(known) {
			absorb(known, found)
			return
		}
	}
	s.result.Findings = slices.DeleteFunc(s.result.Findings, func(known *Finding) bool {
		isIncluded := found.includes(&known.fault) || known.includes(&found.fault)
		if isIncluded {
			absorb(found, known)
		}
		return isIncluded
	})
	s.result.Findings = append(s.result.Findings, found)
	s.publish(found)
}

func (s *swarm) publish(found *Finding) {
	slices.SortStableFunc(s.result.Findings, func(a, b *Finding) int { return cmp.Or(a.CaseNumber-b.CaseNumber, a.symptom.Rank()-b.symptom.Rank()) })
	if s.Found != nil {
		s.Found(found)
	}
}

// noteDeath keeps an episode that was under way when the whole server stopped, and reports whether o is one.
func (s *swarm) noteDeath(o *episode.Outcome) bool {
	isCut := s.isDead && o != nil && o.SilentSince != 0
	if isCut {
		s.cutOff = append(s.cutOff, o)
	}
	return isCut
}

// reportDeath makes one finding of all those. The likeliest cause is the episode that asked for something just as the server fell silent.
func (s *swarm) reportDeath() {
	if len(s.cutOff) == 0 {
		return
	}
	distance := func(o *episode.Outcome) time.Duration {
		if isLogin := strings.HasSuffix(o.Symptoms[0].Cause, "/login"); isLogin && o.SilentSince < s.heardAt {
			return 0 // of all that a server does, loading what a fault has saved is the most likely to end it
		}
		return (o.SilentSince - s.heardAt).Abs()
	}
	slices.SortStableFunc(s.cutOff, func(a, b *episode.Outcome) int {
		return cmp.Compare(distance(a), distance(b))
	})
	likeliest := s.cutOff[0]
	found := newFinding(failure{likeliest, likeliest.Symptoms[0]}, episode.Trigger{Verb: "server"})
	found.Message = "the server has died or hangs: it says nothing to any bot, and " + found.Message
	for _, o := range s.cutOff[1:] {
		found.Suspects = append(found.Suspects, o.Case())
	}
	s.result.Findings = append(s.result.Findings, found)
	s.publish(found)
}

// playCase queues one that the user gave. If its census cannot be taken, it is played again.
func (s *swarm) playCase(number int, c script.Case) {
	const tries = 3
	tried := 0
	var done func(*episode.Outcome)
	done = func(o *episode.Outcome) {
		switch tried++; {
		case o != nil && len(o.Symptoms) > 0:
			found := newFinding(failure{o, o.Symptoms[0]}, episode.Pivot(o.Steps).Essence())
			found.Case, found.CaseNumber = c, number
			s.result.Findings = append(s.result.Findings, found)
			s.publish(found)
		case o != nil && o.Uncounted == "":
			if s.result.Passed = append(s.result.Passed, number); s.result.Answers == nil {
				s.result.Answers = map[int][]Answer{}
			}
			s.result.Answers[number] = o.Answers()
		case tried < tries:
			s.tasks = append(s.tasks, task{episode.Scripted(c), done})
		}
	}
	s.tasks = append(s.tasks, task{episode.Scripted(c), done})
}
