package protocol_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/replay/process/protocol"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/quality"
)

func readOwnState(parts string) (*sim.Report, error) {
	answers := protocol.Answers{Reports: sim.FieldQualities}
	reports, err := answers.Read([]byte(`{"states":[{"objects":{},`+parts+`}]}`), []sim.Step{{Kind: sim.StepState}}, 0, 1)
	if err != nil {
		return nil, err
	}
	return &reports[0], nil
}

func TestOwnStateIsWrittenAsItIsRead(t *testing.T) {
	const parts = `"ints":{"25":7,"5":-1},"int64s":{"1":5000000000},"bools":{"68":true},"floats":{"163":1.5},"strings":{"1":"A, \"b\""},
		"dids":{"1":33554433},"iids":{"11":"0x80000012"},"positions":{"14":"0xA9B40019"},"attributes":{"1":55},"vitals":{"2":41},"skills":{"6":[2,10]},
		"spells":[1,27],"enchantments":[{"spell":1,"layer":2},{"spell":3811,"layer":1,"ends":86440.2,"in_force":true}],
		"vitae":0.95,"ground":"0x80000040","combat_mode":2,"busy":true`
	r, err := readOwnState(parts)
	require.NoError(t, err)
	assert.Equal(t, quality.Table{{Key: 5, Number: -1}, {Key: 25, Number: 7}}, r.Qualities[quality.Ints])
	assert.Equal(t, quality.Table{{Key: 6, Training: 2, Number: 10}}, r.Qualities[quality.Skills])
	written, err := json.Marshal(r.State)
	require.NoError(t, err)
	assert.JSONEq(t, `{"player":"0x00000000","objects":{},"lists":null,"equipment":null,"request":null,`+parts+`}`, string(written))
}

func TestWrongOwnStateIsRefusedByName(t *testing.T) {
	for parts, want := range map[string]string{
		`"ints":{"25":1.5}`:                `ints: 25: 1.5 is not a whole number`,
		`"ints":[1]`:                       `ints: want a JSON object`,
		`"skills":{"6":2}`:                 `skills: 6: want a list of the training class and the ranks`,
		`"spells":[1,1]`:                   `spells: it has spell 1 twice`,
		`"enchantments":[{"spell":70000}]`: `enchantments: want a JSON object with a "spell"`,
	} {
		_, err := readOwnState(parts)
		assert.ErrorContains(t, err, want)
	}
}

func TestOnlyNamesTables(t *testing.T) {
	greeting, err := protocol.ParseGreeting([]byte(`{"protocol":1,"reports":["ints"],"only":{"ints":[5,25]}}`))
	require.NoError(t, err)
	assert.Equal(t, map[quality.Part][]uint32{quality.Ints: {5, 25}}, greeting.Only)
	_, err = protocol.ParseGreeting([]byte(`{"protocol":1,"only":{"busy":[1]}}`))
	assert.ErrorContains(t, err, `"only" names "busy"`)
}
