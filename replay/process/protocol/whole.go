package protocol

import (
	"bytes"
	"cmp"
	"slices"

	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/mirror"
)

// wholeState follows a client's reports, so that it can spell all of the state at any time. It spells an object again only if that has changed.
type wholeState struct {
	mirror.Mirror
	// spelled is in guid order. It is empty until a whole state is first wanted.
	spelled []spelledObject
	lists   []sim.Lists
}

// spelledObject has no text if the object has changed since it was spelled.
type spelledObject struct {
	guid sim.GUID
	text []byte
}

func (w *wholeState) take(r *sim.Report) {
	if w.Apply(r); !r.ChangesOnly || len(w.spelled) == 0 {
		w.spelled = w.spelled[:0]
		return
	}
	for _, g := range r.Gone {
		if at, isThere := w.find(g); isThere {
			w.spelled = slices.Delete(w.spelled, at, at+1)
		}
	}
	for i := range r.Objects {
		if at, isThere := w.find(r.Objects[i].GUID); isThere {
			w.spelled[at].text = w.spelled[at].text[:0]
		} else {
			w.spelled = slices.Insert(w.spelled, at, spelledObject{guid: r.Objects[i].GUID})
		}
	}
}

func (w *wholeState) find(g sim.GUID) (int, bool) {
	return slices.BinarySearchFunc(w.spelled, g, func(o spelledObject, g sim.GUID) int { return cmp.Compare(o.guid, g) })
}

// appendJSON appends the last report as a whole state.
func (w *wholeState) appendJSON(b []byte, last sim.Report, extras sim.Fields) []byte {
	if len(w.spelled) == 0 {
		for o := range w.Objects {
			w.spelled = append(w.spelled, spelledObject{guid: o.GUID})
		}
		slices.SortFunc(w.spelled, func(a, b spelledObject) int { return cmp.Compare(a.guid, b.guid) })
	}
	w.lists = w.lists[:0]
	for l := range w.AllLists {
		w.lists = append(w.lists, *l)
	}
	last.ChangesOnly, last.Lists, last.Equipment, last.Qualities = false, w.lists, w.Equipment, w.Qualities
	return last.AppendJSONWith(b, extras, func(b []byte) []byte {
		for i := range w.spelled {
			o := &w.spelled[i]
			if len(o.text) == 0 {
				o.text = append(w.Get(o.guid).AppendJSON(o.text, extras), ',')
			}
			b = append(b, o.text...)
		}
		return bytes.TrimSuffix(b, []byte(","))
	})
}
