package report

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/explain/track"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// point is where the player is at a moment: a cell, and metres within its landblock.
type point struct {
	moment
	cell sim.CellID
	x, y float64
	// isLifted says that no line leads to it.
	isLifted bool
}

// MarshalJSON writes a list, since there are many.
func (p point) MarshalJSON() ([]byte, error) {
	list := []any{p.Place, p.Time, uint32(p.cell), p.x, p.y}
	if p.isLifted {
		list = append(list, 1)
	}
	return json.Marshal(list)
}

func (p point) distance(q point) float64 {
	const blockMetres = 192
	east, north := float64(p.cell>>24)-float64(q.cell>>24), float64(p.cell>>16&0xFF)-float64(q.cell>>16&0xFF)
	return math.Hypot(blockMetres*east+p.x-q.x, blockMetres*north+p.y-q.y)
}

// path is a line of points, thinned by half whenever it gets too long.
type path struct {
	points []point
	most   int
	// gap is the least distance between two points, and lifted says that the next starts a new line.
	gap    float64
	lifted bool
	halved int
}

// addSample adds the position that a client's message reports, if it has one.
func (p *path) addSample(at moment, m *wire.Message) {
	if sample := track.Reported(m); sample != nil {
		p.add(at, sample.Cell, sample.Origin)
	}
}

func (p *path) add(at moment, cell sim.CellID, origin [3]float32) {
	const farthest, leastGap = 1e6, 0.25
	next := point{at, cell, math.Round(float64(origin[0])*10) / 10, math.Round(float64(origin[1])*10) / 10, p.lifted && p.halved == 0}
	if cell == 0 || !(math.Abs(next.x)+math.Abs(next.y) < farthest) {
		return
	}
	if n := len(p.points); n > 0 && next.distance(p.points[n-1]) < max(p.gap, leastGap) {
		return
	}
	if p.points, p.lifted = append(p.points, next), false; len(p.points) <= p.most {
		return
	}
	kept := 0
	for i := 1; i < len(p.points); i += 2 {
		p.points[kept], kept = p.points[i], kept+1
		p.points[kept-1].isLifted = false
	}
	p.points, p.halved, p.gap = slices.Clip(p.points[:kept]), p.halved+1, 2*max(p.gap, leastGap)
}

func (p *path) leftOut(which string) string {
	if p.halved == 0 {
		return ""
	}
	return fmt.Sprintf("The %s path is thinned to points at least %g m apart.", which, p.gap)
}
