package sim

import (
	"encoding/json"
	"strconv"
)

// An optional key is left out while it holds its zero value.

func appendObjectExtras(b []byte, o *Object, extras Fields) []byte {
	if extras.Has(FieldAppearance) && o.Appearance != 0 {
		b = strconv.AppendUint(append(b, `,"appearance":`...), o.Appearance, 10)
	}
	if extras.Has(FieldDeadline) && o.Deadline != 0 {
		b = strconv.AppendFloat(append(b, `,"deadline":`...), float64(o.Deadline)/1e9, 'f', -1, 64)
	}
	if extras.Has(FieldChildren) && len(o.Children) > 0 {
		b = appendGUIDs(append(b, `,"children":`...), o.Children)
	}
	return appendIf(b, extras.Has(FieldMotion) && o.Cell != 0, `,"motion":`, &o.Motion)
}

func (r *Report) appendExtras(b []byte, extras Fields) []byte {
	if r.ChangesOnly {
		b = append(b, `,"changes":true`...)
		b = appendIf(b, len(r.Gone) > 0, `,"gone":`, &r.Gone)
		b = appendIf(b, len(r.ListsGone) > 0, `,"lists_gone":`, &r.ListsGone)
	}
	if extras.Has(FieldControl) && r.ServerControl {
		b = append(b, `,"server_control":true`...)
	}
	b = appendIf(b, extras.Has(FieldPending) && r.HeldEvents > 0, `,"held_events":`, &r.HeldEvents)
	b = appendIf(b, extras.Has(FieldPending) && r.Placeholders > 0, `,"placeholders":`, &r.Placeholders)
	b = appendIf(b, extras.Has(FieldAmmunition) && r.Ammunition != 0, `,"ammunition":`, &r.Ammunition)
	b = appendIf(b, extras.Has(FieldNotices) && len(r.Notices) > 0, `,"notices":`, &r.Notices)
	b = appendIf(b, extras.Has(FieldClock) && len(r.Ticks) > 0, `,"ticks":`, &r.Ticks)
	return appendIf(b, extras.Has(FieldPlayed) && len(r.Played) > 0, `,"played":`, &r.Played)
}

// appendIf appends a key and its value. One with a number that is not finite is null.
func appendIf(b []byte, wanted bool, key string, value any) []byte {
	if !wanted {
		return b
	}
	text, err := json.Marshal(value)
	if err != nil {
		text = []byte("null")
	}
	return append(append(b, key...), text...)
}
