package presentation_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/acreplay/acreplay/sim/internal/presentation"
	"github.com/acreplay/acreplay/sim/wire"
)

func TestProjectionsWaitForAnOriginThatIsSetOnce(t *testing.T) {
	var origin presentation.Origin
	p := wire.Position{Cell: 0xA9B20001, Origin: wire.Vec3{10, 22.5, 3}}
	_, ok := presentation.Project(origin.Cell, p)
	assert.False(t, ok)

	origin.Establish(0xA9B10008)
	origin.Establish(p.Cell)
	drawn, ok := presentation.Project(origin.Cell, p)
	assert.True(t, ok)
	assert.Equal(t, [3]float32{10, 214.5, 3}, drawn)

	_, ok = presentation.Project(origin.Cell, wire.Position{})
	assert.False(t, ok, "an object with no cell is not drawn")
}
