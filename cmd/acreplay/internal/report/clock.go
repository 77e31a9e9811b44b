package report

import (
	"time"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/timeline"
)

// moment is a point of a replay: after the record at a place in the log, and at a time that is not past the next record's.
// Moments are ordered by place and then by time, so that each has one state, even where many records share a time.
type moment struct {
	// Place counts the log's messages and inputs from 1. It is 0 before the first.
	Place int     `json:"p"`
	Time  float64 `json:"t"`
}

// clock gives the events of a replay their moments.
type clock struct {
	// places holds that of each record by its id, and times the time at each place, from 1.
	places map[uint32]int
	times  []float64
	// reached is the highest place so far, and stepRecord the record of the step under way, or 0.
	reached    int
	stepRecord uint32
}

// add gives the log's next record its moment.
func (c *clock) add(id uint32, at time.Duration) moment {
	if c.places == nil {
		c.places, c.times = map[uint32]int{}, []float64{0}
	}
	c.places[id], c.times = len(c.times), append(c.times, seconds(at))
	return moment{c.places[id], seconds(at)}
}

func (c *clock) follow(e *timeline.Event) {
	if e.Kind == timeline.In || e.Kind == timeline.Out || e.Kind == timeline.Input {
		c.stepRecord, c.reached = e.Record, max(c.reached, c.places[e.Record])
	}
}

// at returns the moment of something in the step under way, given the time by the client's frames.
func (c *clock) at(now time.Duration) moment {
	if len(c.times) == 0 {
		return moment{Time: seconds(now)}
	}
	if c.stepRecord != 0 {
		return moment{c.reached, c.times[c.reached]}
	}
	// A client is not given every record, so time may have passed some. Those of its present frame are still to come.
	const frame = 0.05
	place := c.reached
	for place+1 < len(c.times) && c.times[place+1] < seconds(now)-frame {
		place++
	}
	at := moment{place, max(seconds(now), c.times[place])}
	if c.reached = place; place+1 < len(c.times) {
		at.Time = min(at.Time, c.times[place+1])
	}
	return at
}
