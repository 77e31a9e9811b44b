package protocol

import "github.com/acreplay/acreplay/sim"

// fewestCondensed is the number of objects from which a whole state is worth passing on as its changes.
const fewestCondensed = 200

// roll notes which entries a state has, and how they relate to those of the state before it.
type roll struct {
	// objects holds all of the state's, in order, changed those that are new or spelled otherwise, and before those of the state before.
	objects, changed, before []*seen[sim.Object]
	// carried counts the objects and lists that the state before had too.
	carried int
	// follows says that the state before was whole, and goes to the same observer. missing is what it left out.
	follows bool
	missing sim.Fields
}

// fillObjects ends the reading of a state. A large whole one, from which nothing has gone, becomes a report of
// changes. Nobody then copies or compares the objects that are spelled as they were, which are nearly all.
func (s *stateReader) fillObjects(r *sim.Report) {
	isWhole, shown := !r.ChangesOnly, s.roll.objects
	if isWhole && s.roll.follows && len(shown) >= fewestCondensed && s.roll.carried == s.size && r.Missing == s.roll.missing {
		shown = s.roll.changed
		r.ChangesOnly, r.QualitiesChanged, r.Gone, r.ListsGone = true, sim.FieldQualities, nil, nil
	}
	for _, o := range shown {
		r.Objects = append(r.Objects, o.value)
	}
	s.size = len(s.roll.objects) + len(r.Lists)
	s.roll.follows, s.roll.missing = isWhole, r.Missing
}

// enrol adds an object to the present state.
func (s *stateReader) enrol(entry *seen[sim.Object], isRespelled bool) {
	if isCarried := s.meet(&entry.state); isRespelled || !isCarried {
		s.roll.changed = append(s.roll.changed, entry)
	}
	entry.place, s.roll.objects = len(s.roll.objects), append(s.roll.objects, entry)
}

// meet marks an entry as one of the present state, and reports whether the state before had it.
func (s *stateReader) meet(lastState *uint64) (isCarried bool) {
	if isCarried = *lastState != 0 && *lastState == s.number-1; isCarried {
		s.roll.carried++
	}
	*lastState = s.number
	return isCarried
}
