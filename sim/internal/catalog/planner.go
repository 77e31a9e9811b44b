package catalog

import "github.com/acreplay/acreplay/sim/wire"

// Plan says how a combat animation is to be played. The zero Plan is none.
// Only motions have plans: a combat event never animates anything (CMB-1).
type Plan struct {
	Kind, Route string
	Command     wire.Command
	Speed       float32
}

// Plan classifies a command by its name, since the catalogs number the later ones differently (CAT-5).
func (c Catalog) Plan(word wire.ShortCommand, speed float32) Plan {
	row := c.row(word)
	if row == nil || row.PlannerKind == "None" {
		return Plan{}
	}
	return Plan{row.PlannerKind, Route(row.Values[c]), row.Values[c], speed}
}

// Route says which part of an animation player takes a command (CAT-4).
func Route(command wire.Command) string {
	switch class := command >> 24; {
	case command == 0:
		return "None"
	case class == 0x12 || class == 0x13:
		return "ChatEmote"
	case command&classModifier != 0:
		return "Modifier"
	case command&ClassAction != 0:
		return "Action"
	case command&ClassSubstate != 0:
		return "SubState"
	}
	return "Ignored"
}
