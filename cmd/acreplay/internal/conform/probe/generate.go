package probe

import (
	"math/rand/v2"
	"time"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/replay/live/host"
	"github.com/acreplay/acreplay/sim"
)

// Generate returns a script of the model server's play, in which the client need do nothing.
func Generate(seed uint64) (host.Script, error) {
	script, err := host.NewScript(fuzz.Session(rand.NewPCG(seed, 0), sim.Hello{}, ""), host.ScriptOptions{})
	script.ShortenPauses(500 * time.Millisecond)
	return script, err
}
