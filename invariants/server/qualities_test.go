package server_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/internal/shareddata"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/invariants/server"
	"github.com/acreplay/acreplay/invariants/server/dupes"
	"github.com/acreplay/acreplay/invariants/server/ledger"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim/wire"
)

// planted is a fault that can be put into recorded traffic. Its plant returns what stands in for one message, or nil where it does not apply.
type planted struct {
	name, rule string
	plant      func(m *wire.Message, earlier []wire.Entry) []*wire.Message
}

var nothing = []*wire.Message{}

func rewrite[T any](m *wire.Message, change func(*T)) []*wire.Message {
	if _, is := m.Body.(*T); !is {
		return nil
	}
	return []*wire.Message{m.Rewritten(func(copied *wire.Message) { change(copied.Body.(*T)) })}
}

func leaveOut[T any](m *wire.Message, _ []wire.Entry) []*wire.Message {
	if _, is := m.Body.(*T); !is {
		return nil
	}
	return nothing
}

func sendTwice[T any](m *wire.Message, _ []wire.Entry) []*wire.Message {
	if _, is := m.Body.(*T); !is {
		return nil
	}
	return []*wire.Message{m, m}
}

var plantedInQualities = []planted{
	{"an update is followed by an older stamp", rule.FreshPropertyStale, func(m *wire.Message, earlier []wire.Entry) []*wire.Message {
		update, isUpdate := m.Quality()
		if !isUpdate || !update.Private || !slices.ContainsFunc(earlier, func(e wire.Entry) bool { return e.Description() != nil }) {
			return nil
		}
		update.Stamp--
		return []*wire.Message{m, wire.New(update.Body())}
	}},
	{"a UseDone is left out", rule.RequestAnswered, leaveOut[wire.UseDone]},
	{"a UseDone is sent twice", rule.DoneAwaited, sendTwice[wire.UseDone]},
	{"a CommenceAttack is sent twice", rule.AttackEnded, sendTwice[wire.CommenceAttack]},
	{"an enchantment has a flag too many or too few", rule.EnchantmentSound, func(m *wire.Message, _ []wire.Entry) []*wire.Message {
		return rewrite(m, func(u *wire.EnchantmentUpdate) { u.Enchantments[0].ModifierType ^= wire.EnchantmentAdditive })
	}},
	{"vitae is removed under another layer", rule.EnchantmentSound, func(m *wire.Message, _ []wire.Entry) []*wire.Message {
		if u, is := m.Body.(*wire.EnchantmentUpdate); !is || u.Enchantments[0].Spell != wire.VitaeSpell {
			return nil
		}
		return []*wire.Message{m, wire.NewEvent(m.Recipient, m.Sequence, &wire.EnchantmentRemoval{Spells: []wire.SpellLayer{{Spell: wire.VitaeSpell, Layer: 1}}})}
	}},
	{"the login leaves out stamina", rule.EntryDescribed, func(m *wire.Message, _ []wire.Entry) []*wire.Message {
		return rewrite(m, func(d *wire.PlayerDescription) {
			d.Qualities.Attributes[wire.FirstVital+1] = wire.Attribute{}
			d.Qualities.AttributeFlags &^= 1 << (wire.FirstVital + 1)
		})
	}},
	{"a cooldown is never removed", rule.EnchantmentExpires, func(m *wire.Message, _ []wire.Entry) []*wire.Message {
		if removal, is := m.Body.(*wire.EnchantmentRemoval); !is || removal.Dispels {
			return nil
		}
		return nothing
	}},
	{"the login does not repeat the early ints", rule.UpdateTakesEffect, func(m *wire.Message, earlier []wire.Entry) []*wire.Message {
		if !slices.ContainsFunc(earlier, func(e wire.Entry) bool { return e.Name() == "PrivateUpdatePropertyInt" }) {
			return nil
		}
		return rewrite(m, func(d *wire.PlayerDescription) { d.Properties.Ints.Entries = nil })
	}},
}

func rulesBrokenBy(entries []wire.Entry) (names []string) {
	judge := server.NewJudge(server.Options{})
	client := judge.Add(dupes.Source{Among: 1})
	for _, e := range entries {
		judge.Take(client, e)
	}
	for _, f := range judge.Finish().Findings {
		if f.Level != rule.Info {
			names = append(names, f.Rule)
		}
	}
	return names
}

func TestEachFaultInThePlayersStateIsFoundInRecordedPlay(t *testing.T) { // SND-3, SND-13, SND-21 to SND-26
	t.Parallel()
	tried := map[string]int{}
	for _, name := range []string{"captures/retail-academy.pcap", "dereth/death.jsonl"} {
		log, err := replay.Open(shareddata.Path(t, name), replay.OpenOptions{})
		require.NoError(t, err)
		var entries []wire.Entry
		for _, r := range messagesOf(t, log) {
			e := r.Entry()
			e.Ordered = true
			entries = append(entries, e)
		}
		require.NoError(t, log.Close())
		require.Empty(t, rulesBrokenBy(entries), name)
		for _, fault := range plantedInQualities {
			// The stretch from Dereth has no vitals, and ends too soon for the rules that wait.
			if name != "dereth/death.jsonl" || fault.rule == rule.EnchantmentSound {
				tried[fault.name] += fault.try(t, entries)
			}
		}
	}
	for _, fault := range plantedInQualities {
		t.Logf("%s: %d places", fault.name, tried[fault.name])
		assert.Positive(t, tried[fault.name], fault.name)
	}
}

// try plants the fault in one place at a time, spread over the log, and returns in how many.
func (p planted) try(t *testing.T, entries []wire.Entry) (tried int) {
	var places []int
	for i, e := range entries {
		hasTime := p.rule == rule.EnchantmentSound || entries[len(entries)-1].At-e.At > 2*ledger.AnswerTime
		if hasTime && p.plant(e.Message, entries[:i]) != nil {
			places = append(places, i)
		}
	}
	for n := 0; n < len(places); n += len(places)*25 / *changesFlag + 1 {
		i := places[n]
		changed := slices.Clone(entries[:i])
		for _, m := range p.plant(entries[i].Message, entries[:i]) {
			changed = append(changed, entries[i])
			changed[len(changed)-1].Message = m
		}
		assert.Contains(t, rulesBrokenBy(append(changed, entries[i+1:]...)), p.rule, "%s at %v", p.name, entries[i])
		tried++
	}
	return tried
}
