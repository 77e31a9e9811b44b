package geom

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

// closeEnough is far below a float32's last bit.
const closeEnough = 1e-11

func TestSinCosAgreesWithTheStandardLibrary(t *testing.T) {
	for angle := -100.0; angle < 100; angle += 0.0137 {
		sin, cos := sinCos(angle)
		assert.InDelta(t, math.Sin(angle), sin, closeEnough, "sin(%v)", angle)
		assert.InDelta(t, math.Cos(angle), cos, closeEnough, "cos(%v)", angle)
	}
}

func TestSinCosOfAnAbsurdAngleIsNoTurn(t *testing.T) {
	for _, angle := range []float64{math.MaxFloat32, math.Inf(-1), math.NaN()} {
		sin, cos := sinCos(angle)
		assert.Equal(t, [2]float64{0, 1}, [2]float64{sin, cos}, "sinCos(%v)", angle)
	}
}

func TestAtan2AgreesWithTheStandardLibrary(t *testing.T) {
	values := []float64{0, 1e-30, 0.0002, 0.3, 0.99, 1, 1.01, 7, 192, 1e30}
	for _, v := range values[1:] {
		values = append(values, -v)
	}
	for _, y := range values {
		for _, x := range values {
			assert.InDelta(t, math.Atan2(y, x), atan2(y, x), closeEnough, "atan2(%v, %v)", y, x)
		}
	}
}

func TestDecayAgreesWithTheStandardLibrary(t *testing.T) {
	for _, base := range []float32{1e-30, 0.001, 0.05, 0.5, 0.707, 0.708, 0.999, 1} {
		for seconds := float32(1.0 / 30); seconds <= 1; seconds += 0.013 {
			want := math.Pow(float64(base), float64(seconds))
			assert.InEpsilon(t, want, Decay(base, seconds), 0x1p-23, "Decay(%v, %v)", base, seconds)
		}
	}
	assert.Zero(t, Decay(-1, 0.04))
	assert.InDelta(t, 1, Decay(2, 0.04), 0)
}
