package wire

import (
	"errors"
	"fmt"
	"math"
)

// facingNorth is the rotation of heading 0.
var facingNorth = Quat{1, 0, 0, 0}

// spellRotation prints a heading if one gives exactly q, else the quaternion.
func spellRotation(l *line, q *Quat) {
	if !l.parsing {
		if heading, exact := headingOf(*q); exact {
			l.float("heading", &heading, 0)
			return
		}
	}
	if l.has("heading") && l.has("rotation") {
		l.fail("heading", errors.New("cannot be given with rotation"))
	}
	fieldOr(l, "rotation", q, facingNorth, asQuat)
	unprinted(l, "heading", q, notation[Quat]{parse: parseHeading})
}

func parseHeading(l *line, s string) (Quat, error) {
	heading, err := asFloat.parse(l, s)
	if err == nil && !(heading >= 0 && heading <= 360) {
		err = fmt.Errorf("%q is not between 0 and 360 degrees", s)
	}
	return rotationOf(heading), err
}

// headingOf guesses q's heading to a hundredth of a degree. The guess is
// checked, so it does not matter that Atan2 varies between machines.
func headingOf(q Quat) (heading float32, exact bool) {
	degrees := math.Atan2(0-float64(q[3]), float64(q[0])) * (360 / math.Pi)
	heading = float32(math.Round(degrees*100) / 100)
	return heading, heading >= 0 && rotationOf(heading) == q
}

// rotationOf turns a heading from 0 to 360 into a quaternion (POS-9).
func rotationOf(heading float32) Quat {
	half := float64(float64(heading) / 2)
	return Quat{float32(sine(90 - half)), 0, 0, float32(0 - sine(min(half, 180-half)))}
}

// sine takes -90 to 90 degrees. It sums the series itself because a text log
// must give the same bytes on every machine, and math.Sin does not.
func sine(degrees float64) float64 {
	const lastPower = 21
	x := float64(degrees * (math.Pi / 180))
	sum, term := x, x
	for power := 3; power <= lastPower; power += 2 {
		term = -term * x * x / float64(power*(power-1))
		sum += term
	}
	return sum
}
