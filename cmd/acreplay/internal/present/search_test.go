package present

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/invariants"
)

func TestManyFindingsFitAScreen(t *testing.T) {
	var search Search
	for i := range 15 {
		search.Findings = append(search.Findings, Finding{Known: i == 0, Reproduce: "acreplay replay case.jsonl", Finding: invariants.Finding{
			Level: invariants.Error, Fault: invariants.ClientFault, Cause: fmt.Sprintf("rule/kind/%d", i), Root: fmt.Sprintf("rule/kind/%d", i), Count: 2,
			Message: strings.Repeat("long ", 60), Log: "case.jsonl",
		}})
	}
	var out strings.Builder
	p := NewPrinter(&out)
	p.Search(&search)
	require.NoError(t, p.Flush())

	lines := strings.Split(out.String(), "\n")
	assert.LessOrEqual(t, len(lines), 40)
	for _, line := range lines {
		assert.LessOrEqual(t, len(line), 120)
	}
	for _, f := range search.Findings {
		assert.Contains(t, out.String(), f.Cause+",")
	}
	assert.Greater(t, strings.Index(out.String(), "known error rule/kind/0"), strings.Index(out.String(), "rule/kind/14"))
}
