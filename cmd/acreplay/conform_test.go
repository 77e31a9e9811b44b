package main

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestConformNamesTheCheckThatAnAdapterFails(t *testing.T) {
	for _, c := range []struct {
		fault, check, result, reason string
		status                       int
	}{
		{"misnames", "reports", "warn", `["colour"]`, exitOK},
		{"misnames", "filled-in", "warn", "hello reports stack, but", exitOK},
		{"bad-json", "states", "fail", "not valid JSON", exitViolation},
		{"keeps-objects", "reset", "fail", "state survives reset", exitViolation},
		{"keeps-events", "repeatable", "fail", "state survives reset", exitViolation},
		{"varies", "repeatable", "fail", "vary from run to run", exitViolation},
		{"strict", "unknown-steps", "fail", "with an unknown step", exitViolation},
		{"wrong-changes", "changes", "fail", "with its changes added up", exitViolation},
		{"wrong-idles", "idles", "fail", "with idle steps", exitViolation},
		{"wrong-saves", "saves", "fail", "after a restore", exitViolation},
		{"crash", "bow", "fail", "the client failed on WieldObject", exitViolation},
		{"crash", "split-request", "pass", "", exitOK},
	} {
		t.Run(c.fault+" in "+c.check, func(t *testing.T) {
			t.Parallel()
			status, stdout, stderr := spawn(t, "conform", c.check, "--json", "--client", faulty(t, c.fault))
			require.Equal(t, c.status, status, stdout+stderr)
			var table struct {
				Checks []struct{ Name, Result, Reason string }
			}
			require.NoError(t, json.Unmarshal([]byte(stdout), &table))
			require.Len(t, table.Checks, 2)
			assert.Equal(t, c.check, table.Checks[1].Name)
			assert.Equal(t, c.result, table.Checks[1].Result)
			assert.Contains(t, table.Checks[1].Reason, c.reason)
		})
	}
}

func TestConformJudgesNoScenarioOnABrokenAdapter(t *testing.T) {
	_, stdout, _ := spawn(t, "conform", "--client", faulty(t, "stray"))
	assert.Regexp(t, `FAIL +states `, stdout)
	assert.Regexp(t, `skipped +bow +needs the check states to pass`, stdout)
}
