package race_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/fuzz"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// script is the text of a log, which begins with a login.
type script struct{ strings.Builder }

func newScript() *script {
	s := &script{}
	s.WriteString(`{"acreplay": 1}`)
	s.in(0, "PlayerCreate guid=0x50000001")
	s.in(0, "CreateObject guid=0x50000001 behavior=Player cell=0xA9B40019")
	s.in(0, "PlayerDescription")
	return s
}

func (s *script) in(seconds float64, format string, args ...any) {
	fmt.Fprintf(s, "\n{\"t\": %g, \"in\": %q}", seconds, fmt.Sprintf(format, args...))
}

// counting is a core that counts the messages that it is given.
type counting struct {
	*sim.Core
	messages int
}

func (c *counting) Run(steps []sim.Step, report func(*sim.Report)) error {
	for _, step := range steps {
		if step.Kind == sim.StepIn {
			c.messages++
		}
	}
	return c.Core.Run(steps, report)
}

func (s *script) races(t *testing.T) (result *fuzz.RacesResult, messages int) {
	log, err := replay.Parse("script", []byte(s.String()))
	require.NoError(t, err)
	client := &counting{Core: newCore(t)}
	result, err = fuzz.Races(t.Context(), log, fuzz.RacesConfig{NewClient: func() (sim.Client, error) { return client, nil }})
	require.NoError(t, err)
	return result, client.messages
}

func TestAnObjectCostsTheSameHoweverManyOthersThereAre(t *testing.T) {
	cost := func(items int) int {
		s := newScript()
		for i := range items {
			s.in(float64(20+i), "CreateObject guid=0x%X container=0x50000001", 0x80000001+i)
			s.in(float64(20+i), "PutObjInContainer item=0x%X container=0x50000001", 0x80000001+i)
		}
		result, messages := s.races(t)
		require.True(t, result.Complete())
		return messages
	}
	assert.Less(t, cost(200), 11*cost(20))
}

// Both stacks begin alike. A later size mends the first, so only the second shows that a size before its description is lost (INV-10).
func TestAWindowLikeAHarmlessOneStillShowsItsRace(t *testing.T) {
	s := newScript()
	for _, item := range []string{"0x80000001", "0x80000002"} {
		s.in(20, "CreateObject guid=%s container=0x50000001 stack=9 max_stack=9", item)
		s.in(20, "SetStackSize item=%s stack=8 stamp=1", item)
	}
	s.in(60, "SetStackSize item=0x80000001 stack=7 stamp=2")
	result, _ := s.races(t)
	require.Len(t, result.Races, 1)
	require.Len(t, result.Races[0].Pairs, 1)
	assert.Equal(t, sim.GUID(0x80000002), result.Races[0].Pairs[0].GUID)
}

func TestGameEventsDoNotFillAWindow(t *testing.T) {
	s := newScript()
	s.in(20, "CreateObject guid=0x80000001 container=0x50000001")
	for i := range 3 * fuzz.DefaultWindow {
		s.in(20+float64(i)/10, "PutObjInContainer item=0x80000001 container=0x50000001")
	}
	result, _ := s.races(t)
	assert.True(t, result.Complete(), result.Bounds)
}
