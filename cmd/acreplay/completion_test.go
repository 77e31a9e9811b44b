package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCompletionOffersNames(t *testing.T) {
	for typed, want := range map[string]string{
		"rep":                    "replay\t",
		"replay --bug ":          "stale-wielder\n",
		"corpus verify --bug ":   "stale-wielder\n",
		"fuzz --order ":          "wire\nloss\nhostile\n",
		"scenarios ":             "bow\n",
		"races scenario:ace-175": "scenario:ace-1755\n",
	} {
		_, stdout, _ := acreplay(strings.Split("__complete "+typed, " ")...)
		assert.Contains(t, stdout, want, "after %q", typed)
	}
}

func TestCompletionLeavesFilesToTheShell(t *testing.T) {
	_, stdout, _ := acreplay("__complete", "replay", "s")
	assert.Equal(t, ":0\n", stdout)
}

func TestEachShellHasACompletionScript(t *testing.T) {
	for _, shell := range []string{"bash", "zsh", "fish", "powershell"} {
		status, stdout, _ := acreplay("completion", shell)
		assert.Equal(t, exitOK, status, shell)
		assert.Contains(t, stdout, "__complete", shell)
	}
}
