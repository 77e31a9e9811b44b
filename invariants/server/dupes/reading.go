package dupes

import (
	"encoding/json"
	"errors"
	"math"
	"time"
)

// ClockReading is what the TimeSync headers of one minute said of the server's clock (WLD-1).
type ClockReading struct {
	At time.Duration
	// Offset is the log's time less the server's. It is the least that was seen, since delay only adds to it.
	Offset time.Duration
}

// LongestOffset bounds a reading, so that sums of times cannot overflow.
const LongestOffset = 100 * 365 * 24 * time.Hour

type clockReadingJSON struct {
	At     float64 `json:"t"`
	Server float64 `json:"server"`
}

// MarshalJSON writes the log's time and the server's, in seconds.
func (r ClockReading) MarshalJSON() ([]byte, error) {
	seconds := func(d time.Duration) float64 { return float64(d.Milliseconds()) / 1e3 }
	return json.Marshal(clockReadingJSON{seconds(r.At), seconds(r.At - r.Offset)})
}

// UnmarshalJSON reads what MarshalJSON writes.
func (r *ClockReading) UnmarshalJSON(data []byte) error {
	var read clockReadingJSON
	if err := json.Unmarshal(data, &read); err != nil {
		return err
	}
	if min(read.At, read.Server) < 0 || max(read.At, read.Server) > LongestOffset.Seconds() {
		return errors.New(`a reading in "server_clock" has a time that is out of range`)
	}
	duration := func(seconds float64) time.Duration { return time.Duration(math.Round(seconds*1e3)) * time.Millisecond }
	*r = ClockReading{At: duration(read.At), Offset: duration(read.At) - duration(read.Server)}
	return nil
}
