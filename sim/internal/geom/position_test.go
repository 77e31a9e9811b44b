package geom

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/acreplay/acreplay/sim/wire"
)

func at(cell wire.CellID, x, y, z float32) wire.Position {
	return wire.Position{Cell: cell, Origin: wire.Vec3{x, y, z}, Rotation: wire.Quat{1}}
}

func TestPOS2Landblock(t *testing.T) {
	x, y := Landblock(0xA9B4001F)
	assert.Equal(t, [2]int{0xA9, 0xB4}, [2]int{x, y})
}

func TestPOS3ValidCells(t *testing.T) {
	for cell, want := range map[wire.CellID]bool{
		0xA9B40000: false, 0xA9B40001: true, 0xA9B40040: true, 0xA9B40041: false, 0xA9B400FF: false, 0xA9B40100: true,
		0xA9B4FFFD: true, 0xA9B4FFFE: false, 0xA9B4FFFF: true, 0xFEFE0001: true, 0xFF000001: false, 0x00FF0001: false,
	} {
		assert.Equal(t, want, Valid(new(at(cell, 0, 0, 0))), "Valid in cell %v", cell)
	}
}

func TestPOS5Normalize(t *testing.T) {
	for name, c := range map[string][2]wire.Position{
		"just inside a cell":  {at(0xA9B40040, 23.99, 23.99, 5), at(0xA9B40001, 23.99, 23.99, 5)},
		"on a cell's edge":    {at(0xA9B40001, 24, 48, 5), at(0xA9B4000B, 24, 48, 5)},
		"on the far edge":     {at(0xA9B40001, 192, 192, 5), at(0xAAB50001, 0, 0, 5)},
		"a hair below zero":   {at(0xA9B40001, -0.0001, 0.0001, 5), at(0xA9B40001, 0, 0, 5)},
		"floor, not truncate": {at(0xA9B40001, -0.5, -200, 5), at(0xA8B20040, 191.5, 184, 5)},
		"the map's last cell": {at(0xFEFE0001, 191, 191, 5), at(0xFEFE0040, 191, 191, 5)},
		"indoors":             {at(0xA9B40100, -5, 300, 5), at(0xA9B40100, -5, 300, 5)},
	} {
		got, ok := Normalize(c[0])
		assert.True(t, ok, name)
		assert.Equal(t, c[1], got, name)
	}
	for _, off := range []wire.Position{at(0x00000001, -0.001, 0, 0), at(0xFEFE0001, 0, 192, 0), at(0xA9B40001, 1e30, 0, 0)} {
		_, ok := Normalize(off)
		assert.False(t, ok, "%v is off the map", off)
	}
}

func TestPOS7Offset(t *testing.T) {
	assert.Equal(t, wire.Vec3{12, -382, 3}, Offset(at(0xA9B40039, 190, 1, 2), at(0xAAB20100, 10, 3, 5)))
}

func TestPOS8ValidNumbers(t *testing.T) {
	for w, want := range map[float32]bool{0.9994: false, 0.9996: true, 1.0004: true, 1.0006: false, -1: true, 0: false} {
		assert.Equal(t, want, Valid(&wire.Position{Cell: 1, Rotation: wire.Quat{w}}), "Valid with w = %v", w)
	}
	for _, bad := range []float32{float32(math.NaN()), float32(math.Inf(1))} {
		assert.False(t, Valid(new(at(1, 0, 0, bad))))
		assert.False(t, Valid(&wire.Position{Cell: 1, Rotation: wire.Quat{1, bad}}))
	}
}

func TestPOS9Headings(t *testing.T) {
	for heading := float32(0); heading < 360; heading += 2.5 {
		sin, cos := math.Sincos(float64(heading) * math.Pi / 360)
		q := Facing(heading)
		assert.InDeltaSlice(t, []float64{cos, 0, 0, -sin}, q[:], 1e-7, "Facing(%v)", heading)
		assert.InDelta(t, heading, Heading(q), 1e-4)
		assert.InDelta(t, heading, Heading(wire.Quat{-q[0], 0, 0, -q[3]}), 1e-4)
	}
	for offset, want := range map[wire.Vec3]float32{
		{0, 1}: 0, {1, 0}: 90, {0, -1}: 180, {-1, 1}: 315, {0.00019, 0, 5}: 0, {0.00021, 0, 5}: 90, {-1e-20, 1}: 0,
	} {
		assert.InDelta(t, want, Bearing(offset), 1e-4, "Bearing(%v)", offset)
	}
}

func TestPOS10SameFrame(t *testing.T) {
	for name, c := range map[string]struct {
		other wire.Position
		same  bool
	}{
		"origin at epsilon":      {at(1, 0, Epsilon, 0), true},
		"origin beyond epsilon":  {at(1, 0, 0, 0.000201), false},
		"rotation below epsilon": {wire.Position{Rotation: wire.Quat{1, 0, 0, 0.000199}}, true},
		"rotation at epsilon":    {wire.Position{Rotation: wire.Quat{1, 0, 0, Epsilon}}, false},
		"the negative":           {wire.Position{Rotation: wire.Quat{-1}}, false},
	} {
		assert.Equal(t, c.same, SameFrame(at(1, 0, 0, 0), c.other), name)
	}
}

func TestPOS11CylinderDistance(t *testing.T) {
	mover, other := Cylinder{Radius: 0.5, Height: 1}, Cylinder{Radius: 0.5, Height: 2}
	for origin, want := range map[wire.Vec3]float64{
		{3, 0, 0}: 2, {3, 0, 4}: 5, {3, 0, -4}: math.Sqrt(16 + 4), {0.25, 0, 0}: -1.25,
	} {
		got := CylinderDistance(at(1, 0, 0, 0), mover, wire.Position{Cell: 1, Origin: origin}, other)
		assert.InDelta(t, want, got, 1e-6, "to %v", origin)
	}
}

func TestPOS5APositionWithinItsCellIsNormal(t *testing.T) {
	const cell = 0xA9B40019 // x from 72 to 96, and y from 0 to 24
	below := func(x float32) float32 { return math.Nextafter32(x, 0) }
	for origin, want := range map[[2]float32]bool{
		{72, 1}: true, {below(96), below(24)}: true, {80, Epsilon}: true,
		{below(72), 1}: false, {96, 1}: false, {80, 24}: false, {80, below(Epsilon)}: false, {80, -1}: false,
	} {
		p := at(cell, origin[0], origin[1], 5)
		assert.Equal(t, want, IsNormal(&p), origin)
		normalized, _ := Normalize(p)
		assert.Equal(t, want, normalized == p, origin)
	}
}

func TestCLK4Within96Metres(t *testing.T) {
	player := at(0xA9B40001, 10, 10, 5)
	for name, c := range map[string]struct {
		other  wire.Position
		within bool
	}{
		"close by":                     {at(0xA9B40001, 13, 14, 5), true},
		"on the edge":                  {at(0xA9B40021, 106, 10, 5), true},
		"just past the edge":           {at(0xA9B40021, 106.01, 10, 5), false},
		"95 m along a diagonal":        {at(0xA9B40014, 67, 86, 5), true},
		"100 m along a diagonal":       {at(0xA9B40014, 70, 90, 5), false},
		"far overhead":                 {at(0xA9B40001, 10, 10, 102), false},
		"the same origin, a block off": {at(0xAAB40001, 10, 10, 5), false},
		"across a block's border":      {at(0xA8B40039, 190, 10, 5), true},
	} {
		assert.Equal(t, c.within, Within(&player, &c.other, 96), name)
	}
}
