package record

import (
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/sim"
)

// Recording is one file with all the clients in it.
type Recording struct {
	Name    string
	Clients []Client
	// Shrunk is the header's.
	Shrunk bool
	// Scan yields every client's records in one pass, each with its ID in that client's log. It returns warnings about the file.
	Scan func(yield func(client int, r *Record) error) ([]string, error)
}

// Client is one client of a Recording. All its times count from Start, which is the recording's time of its first record.
type Client struct {
	Start time.Duration
	// Player is the guid that the header gives, or 0.
	Player sim.GUID
	Dark   *gap.Dark
	Clock  []ClockReading
	// Unfit says why too little of it is whole to judge, or is empty.
	Unfit string
}

// Journal is a log that is written as it happens. Package replay makes one.
type Journal interface {
	Write(*Record) error
	// Flush makes all records so far survive the end of the program.
	Flush() error
	// Close gives the file its header and its format, and warns of what that format cannot hold.
	Close(Header) (warnings []string, err error)
}
