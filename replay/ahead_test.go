package replay_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/drive"
	"github.com/acreplay/acreplay/sim"
)

func TestACoreThatRunsAheadGivesTheSameReports(t *testing.T) {
	recorder := &drive.Recorder{Greeting: coreWith(t).Hello()}
	_, err := replay.Play(replay.NewLog("sessions", replay.Header{}, generatedSessions(t, 30)), recorder, replay.Options{})
	require.NoError(t, err)
	reportsOf := func(client sim.Client) (reports []string) {
		// A client's first batch always runs ahead.
		require.NoError(t, client.Run(slices.Clone(recorder.Steps), func(r *sim.Report) {
			text := fmt.Sprint(r.Step, r.Frame, r.Ended, string(r.AppendJSON(nil, client.Hello().Reports)))
			for _, sent := range r.Sent {
				text += fmt.Sprintf(" %d %x", sent.Step, sent.Message.Bytes())
			}
			reports = append(reports, text)
		}))
		return reports
	}
	want := reportsOf(coreWith(t))
	require.Greater(t, len(want), 2000, "enough to use each buffer again")
	require.Equal(t, want, reportsOf(drive.Ahead(coreWith(t))))
}
