package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/track"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim"
)

const valueMax = 400

var (
	ownerFields = []string{"container", "wielder", "location"}
	poseFields  = []string{"cell", "origin", "rotation"}
)

// serverFields holds what the rules on a server are about, where that shows in a client's state. A rule that is not here gets no table.
var serverFields = map[string][]string{
	rule.WieldLocation: ownerFields, rule.WielderWithoutLocation: ownerFields, rule.SlotShared: ownerFields,
	rule.RefusalMoves: ownerFields, rule.RemovedThenRefused: {"known", "container", "wielder"},
	rule.ItemPlaced: {"known", "container", "wielder", "cell"}, rule.ClientCanKeep: {"known", "container", "wielder"},
	rule.StaysUsedUp: {"known", "container", "stack"}, rule.PositionSound: poseFields, rule.TeleportEnds: {"state"},
	rule.RequestOverlap: {"request"},
}

// causeFields spells out the fields of causes that stand for several.
var causeFields = map[string][]string{
	"owner": ownerFields, "place": {"parent", "cell"}, "position": poseFields, "lists": {"container", "items", "packs"},
}

// fieldsOf returns the fields of an object that a finding is about.
func fieldsOf(f invariants.Finding) []string {
	r := rule.Named(f.Rule)
	if r.Fault != invariants.ClientFault && f.Rule != rule.Race {
		return serverFields[f.Rule]
	}
	named := f.Cause[strings.LastIndex(f.Cause, "/")+1:]
	fields := append([]string{named}, causeFields[named]...)
	for _, field := range shownFields {
		if r.Needs&sim.ParseField(field) != 0 {
			fields = append(fields, field)
		}
	}
	return fields
}

var shownFields = append(slices.Clone(track.AllFields), "sent")

// evidenceRows returns the fields that a finding is about, if they have a value in some column.
// With isCompared it adds those in which the last two columns differ.
func evidenceRows(about []string, isCompared bool, shows func(*track.Object, string) bool, columns ...*sight) (rows [][]string) {
	for _, field := range shownFields {
		var values []string
		for _, c := range columns {
			values = append(values, shorten(c.text(field, shows), valueMax))
		}
		hasValue := slices.ContainsFunc(values, func(value string) bool { return value != "" && value != "[]" })
		last := values[max(len(values)-2, 0):]
		if hasValue && slices.Contains(about, field) || isCompared && last[0] != last[1] && !slices.Contains(last, "") {
			rows = append(rows, append([]string{field}, values...))
		}
	}
	return rows
}

var tallyColumns = []string{"size before", "size after", "change"}

// tallyRows returns a row for each stack that was counted, their sum, and what that should have been.
func tallyRows(t *rule.Tally) (rows [][]string) {
	const stacksMax = 30
	var sum int64
	for i, s := range t.Stacks {
		if sum += s.After - s.Before; i < stacksMax {
			rows = append(rows, []string{s.GUID.String(), strconv.FormatInt(s.Before, 10), strconv.FormatInt(s.After, 10), fmt.Sprintf("%+d", s.After-s.Before)})
		}
	}
	return append(rows,
		[]string{fmt.Sprintf("all of class %d", t.Class), "", "", fmt.Sprintf("%+d", sum)},
		[]string{"what the request allows", "", "", fmt.Sprintf("%+d", t.Allowed)})
}
