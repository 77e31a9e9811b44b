package main

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"time"

	"github.com/spf13/cobra"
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

// stretchFlags pick a stretch of a log's time.
type stretchFlags struct{ from, to timeFlag }

func (f *stretchFlags) register(cmd *cobra.Command, what string) {
	cmd.Flags().Var(&f.from, "from", "only "+what+" at or after this time, such as 12.5 or 1m30s")
	cmd.Flags().Var(&f.to, "to", "only "+what+" at or before this time")
}

func (f *stretchFlags) check() error {
	if f.to.set && f.to.value < f.from.value {
		return fmt.Errorf("--to %v is before --from %v", &f.to, &f.from)
	}
	return nil
}

func (f *stretchFlags) holds(seconds float64) bool {
	return seconds >= f.from.value.Seconds() && (!f.to.set || seconds <= f.to.value.Seconds())
}
