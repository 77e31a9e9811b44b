package capture

import (
	"time"

	"github.com/acreplay/acreplay/invariants/server/dupes"
)

// maxReadings is a week of minutes. Later readings are dropped, and the clock is then not known.
const maxReadings = 7 * 24 * 60

// readings holds the best TimeSync of each minute, with the file's times.
type readings struct {
	all []dupes.ClockReading
	// minuteBegan is when the last one's minute did.
	minuteBegan time.Duration
}

func (r *readings) take(at time.Duration, serverSeconds float64) {
	if !(serverSeconds > 0 && serverSeconds < dupes.LongestOffset.Seconds()) {
		return
	}
	reading := dupes.ClockReading{At: at, Offset: at - time.Duration(serverSeconds*1e9)}
	switch last := len(r.all) - 1; {
	case last >= 0 && at-r.minuteBegan < time.Minute:
		if reading.Offset < r.all[last].Offset {
			r.all[last] = reading
		}
	case last+1 < maxReadings:
		r.all, r.minuteBegan = append(r.all, reading), at
	}
}

// since returns the readings with times from an origin, in whole milliseconds as a log's header holds them.
func (r *readings) since(origin time.Duration) []dupes.ClockReading {
	var shifted []dupes.ClockReading
	for _, reading := range r.all {
		shifted = append(shifted, dupes.ClockReading{
			At: max(reading.At-origin, 0).Round(time.Millisecond), Offset: (reading.Offset - origin).Round(time.Millisecond),
		})
	}
	return shifted
}
