package textlog

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/go-faster/jx"
)

var (
	errOverAYear  = fmt.Errorf("exceeds the limit of a year (%d s)", MaxTime/time.Second)
	errNotSeconds = errors.New("is not a finite number of seconds")
)

// Seconds spells a time exactly, with no more digits than it needs.
func Seconds(d time.Duration) string { return string(appendSeconds(nil, d)) }

func appendSeconds(b []byte, d time.Duration) []byte {
	size := uint64(d)
	if d < 0 {
		b, size = append(b, '-'), -size
	}
	b = strconv.AppendUint(b, size/1e9, 10)
	if size%1e9 == 0 {
		return b
	}
	// The added 1 keeps the fraction's leading zeros, and then becomes the point.
	point := len(b)
	b = strconv.AppendUint(b, 1e9+size%1e9, 10)
	b[point] = '.'
	return bytes.TrimRight(b, "0")
}

// parseSeconds reads a JSON number, rounded to the nearest nanosecond. It works
// on the digits because a float64 loses nanoseconds after some weeks.
func parseSeconds(number []byte) (time.Duration, error) {
	if jx.DecodeBytes(number).Next() != jx.Number || !jx.Valid(number) {
		return 0, errNotSeconds
	}
	digits, negative := bytes.CutPrefix(number, []byte("-"))
	exponent := int64(0)
	for i, c := range digits {
		if c == 'e' || c == 'E' {
			// Out of range, ParseInt gives the nearest value, which does as well.
			exponent, _ = strconv.ParseInt(string(digits[i+1:]), 10, 32)
			digits = digits[:i]
			break
		}
	}
	whole, _, _ := bytes.Cut(digits, []byte("."))
	places := int64(len(whole)) + exponent + 9 // digits left before the nanoseconds end
	var d time.Duration
	for _, c := range digits {
		if c == '.' {
			continue
		}
		if places <= 0 || d > MaxTime {
			if places == 0 && c >= '5' {
				d++
			}
			break
		}
		d, places = d*10+time.Duration(c-'0'), places-1
	}
	for ; places > 0 && d != 0 && d <= MaxTime; places-- {
		d *= 10
	}
	if d > MaxTime {
		return 0, errOverAYear
	}
	if negative {
		d = -d
	}
	return d, nil
}
