package fuzz

import "slices"

// Reach says which of the logs' messages lay in the window of some run. They are numbered from 0, through all the logs.
type Reach struct {
	Messages int `json:"messages"`
	// Spans holds, rising, the first of each stretch that was reached and the first after it.
	Spans [][2]int `json:"spans"`
}

// Share returns the share of the messages that were reached, from 0 to 1.
func (r Reach) Share() float64 {
	reached := 0
	for _, span := range r.Spans {
		reached += span[1] - span[0]
	}
	return float64(reached) / float64(max(r.Messages, 1))
}

func reachOf(recordings []*recording) (r Reach) {
	for _, rec := range recordings {
		for _, isReached := range rec.reordered {
			if isReached {
				r.extend([2]int{r.Messages, r.Messages + 1})
			}
			r.Messages++
		}
	}
	return r
}

// extend adds a span that begins no earlier than the last.
func (r *Reach) extend(span [2]int) {
	if last := len(r.Spans) - 1; last >= 0 && span[0] <= r.Spans[last][1] {
		r.Spans[last][1] = max(r.Spans[last][1], span[1])
	} else {
		r.Spans = append(r.Spans, span)
	}
}

func (r Reach) union(other Reach) Reach {
	sum, spans := Reach{Messages: max(r.Messages, other.Messages)}, slices.Concat(r.Spans, other.Spans)
	slices.SortFunc(spans, func(a, b [2]int) int { return a[0] - b[0] })
	for _, span := range spans {
		sum.extend(span)
	}
	return sum
}
