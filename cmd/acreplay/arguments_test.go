package main

import (
	"io"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/cmd/acreplay/internal/present"
)

func TestCorpusCommandsExpandWildcards(t *testing.T) {
	t.Chdir(t.TempDir())
	acreplay("convert", "scenario:bow", "bow.jsonl")
	for _, args := range [][]string{{"add", "*.jsonl", "--dir", "first"}, {"merge", "fir*", "--dir", "second"}} {
		a := &app{out: present.NewPrinter(io.Discard), stderr: io.Discard}
		root := newRoot(a)
		expandWildcardsFor(root)
		root.SetArgs(append([]string{"corpus"}, args...))
		require.NoError(t, root.Execute())
		assert.Empty(t, a.troubles, args)
	}
	assert.Len(t, filesIn(t, "second"), 1)
}

func TestTheArgumentThatIsTooManyIsNamed(t *testing.T) {
	for _, args := range [][]string{{"diff", "bow", "bow", "extra"}, {"why", "bow", "yew", "wielder", "extra"}} {
		status, _, stderr := acreplay(args...)
		assert.Equal(t, exitCannotRun, status)
		assert.Contains(t, stderr, `unexpected argument "extra"`)
	}
}
