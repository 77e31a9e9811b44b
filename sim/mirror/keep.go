package mirror

import "github.com/acreplay/acreplay/sim"

// KeepOnly zeroes what a client with these reports would not give, so that no rule can go by it. It changes the report's objects in place.
func KeepOnly(reports sim.Fields, r *sim.Report) {
	for i := range r.Objects {
		o := &r.Objects[i]
		hide(reports, sim.FieldStamps, &o.Stamps)
		hide(reports, sim.FieldContainer, &o.Container)
		hide(reports, sim.FieldWielder, &o.Wielder)
		hide(reports, sim.FieldLocation, &o.Location)
		hide(reports, sim.FieldParent, &o.Parent)
		hide(reports, sim.FieldCell, &o.Cell)
		hide(reports, sim.FieldState, &o.State)
		hide(reports, sim.FieldChildren, &o.Children)
		hide(reports, sim.FieldMotion, &o.Motion)
		hide(reports, sim.FieldOpenable, &o.Openable)
		hide(reports, sim.FieldIcon, &o.Icon)
		hide(reports, sim.FieldStructure, &o.Structure)
	}
	hide(reports, sim.FieldLists, &r.Lists)
	hide(reports, sim.FieldEquipment, &r.Equipment)
	hide(reports, sim.FieldRequest, &r.Request)
	hide(reports, sim.FieldNotices, &r.Notices)
	hide(reports, sim.FieldPending, &r.HeldEvents)
	hide(reports, sim.FieldPending, &r.Placeholders)
	hide(reports, sim.FieldControl, &r.ServerControl)
	hide(reports, sim.FieldClock, &r.Ticks)
	hide(reports, sim.FieldPlayed, &r.Played)
	hide(reports, sim.FieldSent, &r.Sent)
}

func hide[T any](reports, field sim.Fields, value *T) {
	if reports&field == 0 {
		*value = *new(T)
	}
}
