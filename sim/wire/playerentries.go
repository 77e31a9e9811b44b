package wire

import (
	"iter"
	"slices"
)

// Entries yields each property, attribute, vital and skill of the description, as the private update that would set it whole.
// A vital has its odd id.
func (m *PlayerDescription) Entries() iter.Seq[QualityUpdate] {
	var all []QualityUpdate
	p, q := &m.Properties, &m.Qualities
	all = appendEntries(all, QualityInt, p.Ints, func(u *QualityUpdate, v int32) { u.Number = int64(v) })
	all = appendEntries(all, QualityInt64, p.Int64s, func(u *QualityUpdate, v int64) { u.Number = v })
	all = appendEntries(all, QualityBool, p.Bools, func(u *QualityUpdate, v uint32) { u.Number = int64(v) })
	all = appendEntries(all, QualityFloat, p.Floats, func(u *QualityUpdate, v float64) { u.Real = v })
	all = appendEntries(all, QualityString, p.Strings, func(u *QualityUpdate, v string) { u.Text = v })
	all = appendEntries(all, QualityDataID, p.DataIDs, func(u *QualityUpdate, v uint32) { u.Number = int64(v) })
	all = appendEntries(all, QualityGUID, p.GUIDs, func(u *QualityUpdate, v GUID) { u.Number = int64(v) })
	all = appendEntries(all, QualityPosition, p.Positions, func(u *QualityUpdate, v Position) { u.Position = v })
	for i, attribute := range q.Attributes {
		u := QualityUpdate{Type: QualityAttribute, Private: true, Key: uint32(i + 1), Attribute: attribute}
		if i >= FirstVital {
			u.Type, u.Key = QualityVital, uint32(2*(i-FirstVital)+1)
		}
		if q.HasAttribute(i) {
			all = append(all, u)
		}
	}
	return slices.Values(appendEntries(all, QualitySkill, q.Skills, func(u *QualityUpdate, v Skill) { u.Skill = v }))
}

func appendEntries[T any](all []QualityUpdate, of QualityType, table Table[T], set func(*QualityUpdate, T)) []QualityUpdate {
	for _, entry := range table.Entries {
		all = append(all, QualityUpdate{Type: of, Private: true, Key: entry.Key})
		set(&all[len(all)-1], entry.Value)
	}
	return all
}

// QualityID names one entry. The two ids of a vital give the same one (QUA-5).
type QualityID struct {
	Type QualityType
	Key  uint32
}

// Entry returns the entry that m changes. A vital has its even id.
func (m *QualityUpdate) Entry() QualityID {
	if m.Type == QualityVital {
		return QualityID{m.Type, m.Key + m.Key%2}
	}
	return QualityID{m.Type, m.Key}
}
