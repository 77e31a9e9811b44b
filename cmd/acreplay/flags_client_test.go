package main

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSplitCommand(t *testing.T) {
	for _, c := range []struct {
		system, command string
		want            []string
	}{
		{"linux", `./my\ adapter 'a b' "c d"`, []string{"./my adapter", "a b", "c d"}},
		{"linux", `adapter $HOME *`, []string{"adapter", "$HOME", "*"}},
		{"windows", `.\bin\adapter.exe  --plain`, []string{`.\bin\adapter.exe`, "--plain"}},
		{"windows", `"C:\Program Files\a.exe" "C:\My Data\"`, []string{`C:\Program Files\a.exe`, `C:\My Data\`}},
		{"windows", `'C:\Program Files\a.exe' ""`, []string{`C:\Program Files\a.exe`, ""}},
		{"windows", `\\server\share\a.exe --dat="D:\Asheron's Call"`, []string{`\\server\share\a.exe`, `--dat=D:\Asheron's Call`}},
		{"windows", `C:\Users\O'Neil\a.exe é`, []string{`C:\Users\O'Neil\a.exe`, "é"}},
		{"windows", " ", nil},
	} {
		words, err := splitCommand(c.command, c.system)
		assert.NoError(t, err, c.command)
		assert.Equal(t, c.want, words, c.command)
	}
	for _, system := range []string{"linux", "windows"} {
		_, err := splitCommand(`"adapter --plain`, system)
		assert.Error(t, err, system)
	}
}
