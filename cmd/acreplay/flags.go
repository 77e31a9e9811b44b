package main

import (
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/acreplay/acreplay/internal/wire"
	"github.com/acreplay/acreplay/sim"
)

// timeMax is the latest time that a log can hold.
const timeMax = 365 * 24 * time.Hour

func (a *app) addJSONFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&a.asJSON, "json", false, "print the result as JSON")
}

// timeFlag is a flag that takes seconds, or a time with units.
type timeFlag struct {
	value time.Duration
	set   bool
}

func (f *timeFlag) Type() string { return "time" }

func (f *timeFlag) String() string {
	if !f.set {
		return ""
	}
	return f.value.String()
}

func (f *timeFlag) Set(text string) error {
	seconds, err := strconv.ParseFloat(text, 64)
	value := time.Duration(math.Round(seconds * 1e9))
	if err != nil {
		if value, err = time.ParseDuration(text); err != nil {
			return errors.New("want seconds such as 12.5, or a time such as 1m30s")
		}
		seconds = value.Seconds()
	}
	if math.IsNaN(seconds) || seconds < 0 || seconds > timeMax.Seconds() {
		return errors.New("want a time from 0 to 365 days")
	}
	f.value, f.set = value, true
	return nil
}

// guidFlag is a flag that takes a guid.
type guidFlag struct{ value sim.GUID }

func (f *guidFlag) Type() string { return "guid" }

func (f *guidFlag) String() string {
	if f.value == 0 {
		return ""
	}
	return f.value.String()
}

func (f *guidFlag) Set(text string) (err error) {
	if f.value, err = wire.ParseGUID(text); err != nil {
		return errors.New("want a guid such as 0x50000001")
	}
	return nil
}
