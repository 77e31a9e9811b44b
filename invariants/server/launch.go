package server

import (
	"math"

	"github.com/acreplay/acreplay/invariants/internal/pose"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// The most that a jump's echo and a projectile may be off, in degrees.
	echoDegreesMax, shotDegreesMax = 30, 90
	// ownShotMetres is how near to the player its own projectile begins.
	ownShotMetres = 1.5
)

type vector [3]float64

func vectorOf(v wire.Vec3) vector { return vector{float64(v[0]), float64(v[1]), float64(v[2])} }

func (v vector) dot(w vector) float64 { return v[0]*w[0] + v[1]*w[1] + v[2]*w[2] }

// degreesTo returns the angle between two vectors, or 0 if either has no length.
func (v vector) degreesTo(w vector) float64 {
	lengths := math.Sqrt(v.dot(v) * w.dot(w))
	if !(lengths > 0) {
		return 0
	}
	return math.Acos(max(-1, min(1, v.dot(w)/lengths))) * 180 / math.Pi
}

// turned returns a vector of a body's own axes in the world's. A body turns about the vertical only.
func (v vector) turned(q wire.Quat) vector {
	w, z := float64(q[0]), float64(q[3])
	cos, sin := w*w-z*z, 2*w*z
	return vector{cos*v[0] - sin*v[1], sin*v[0] + cos*v[1], v[2]}
}

// checkJumpEcho flags an echo that points another way than the jump (SND-18).
func (c *Client) checkJumpEcho(e entry, echo wire.Vec3) {
	if c.jump.Message == nil {
		return
	}
	sent := c.jump
	c.jump = entry{}
	jump, _ := sent.Body.(*wire.Jump)
	if jump.Form != wire.JumpRetail || e.At-sent.At > settling || echo[2] <= 0 {
		return
	}
	if off := vectorOf(jump.Velocity).turned(jump.Position.Rotation).degreesTo(vectorOf(echo)); off > echoDegreesMax {
		c.report(c.fault(rule.LaunchDirection, e, c.Player, "velocity", "the echo of %v points %.0f° away from it", sent, off))
	}
}

// shoots reports whether the player's missile attack could launch an object of a class. A cloak's spells also begin beside the player.
func (c *Client) shoots(class uint32) bool {
	for it := range c.Held {
		if it.Location&(wire.Ammunition|wire.MissileWeapon) != 0 && it.Class == class {
			return c.attacking
		}
	}
	return false
}

// checkShot flags a projectile of the player's that leaves backwards (SND-18).
func (c *Client) checkShot(e entry, d *wire.PhysicsDesc, class uint32) {
	course := vector{float64(d.Velocity[0]), float64(d.Velocity[1]), 0}
	behind := c.place
	behind.Origin[0], behind.Origin[1] = behind.Origin[0]-d.Velocity[0]/1000, behind.Origin[1]-d.Velocity[1]/1000
	from := pose.Metres(&c.place, &d.Position)
	if isLeaving := pose.Metres(&behind, &d.Position) > from; c.place.Cell == 0 || from > ownShotMetres || !isLeaving || !c.shoots(class) {
		return
	}
	if !c.facing {
		// The server has turned the player, who sends no report if it faced that way already. The shot shows the new heading.
		half := math.Atan2(-course[0], course[1]) / 2
		c.place.Rotation, c.facing = wire.Quat{float32(math.Cos(half)), 0, 0, float32(math.Sin(half))}, c.keys == nil || c.keys.Turn.Command == 0
		return
	}
	if off := (vector{0, 1, 0}).turned(c.place.Rotation).degreesTo(course); off > shotDegreesMax {
		c.report(c.fault(rule.LaunchDirection, e, e.Subject, "velocity", "the player's projectile %v leaves %.0f° away from the player's heading", e.Subject, off))
	}
}
