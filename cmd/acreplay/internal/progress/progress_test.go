package progress

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestPlainLinesComeNowAndThen(t *testing.T) {
	var out strings.Builder
	line := New(&out)
	for _, seconds := range []int{1, 2, 3, 4, 40, 49, 50, 1000, 1059, 1060} {
		line.Update(time.Duration(seconds)*time.Second, "x")
	}
	line.Clear()
	assert.Equal(t, "acreplay: 2 s: x\nacreplay: 4 s: x\nacreplay: 40 s: x\nacreplay: 50 s: x\nacreplay: 1000 s: x\nacreplay: 1060 s: x\n", out.String())
}

func TestATerminalLineIsRedrawnCutAndErased(t *testing.T) {
	var out strings.Builder
	line := &Line{out: &out, width: func() int { return 12 }}
	line.Update(time.Second, "much too long")
	line.Update(time.Second+time.Millisecond, "too soon")
	line.Update(2*time.Second, "a")
	line.Clear()
	line.Clear()
	assert.Equal(t, "\r1.0 s: much"+"\r2.0 s: a   "+"\r        \r", out.String())
}
