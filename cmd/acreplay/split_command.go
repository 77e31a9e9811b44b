package main

import (
	"errors"
	"strings"

	"github.com/kballard/go-shellquote"
)

// splitCommand splits a command into words as a shell of that system would.
func splitCommand(command, system string) ([]string, error) {
	if system == "windows" {
		return splitWindowsCommand(command)
	}
	return shellquote.Split(command)
}

// splitWindowsCommand takes a backslash, and an apostrophe within a word, for
// part of a path. Single quotes still go around a whole word, since double
// quotes are hard to get through cmd.exe and PowerShell.
func splitWindowsCommand(command string) ([]string, error) {
	var (
		words []string
		word  strings.Builder
		begun bool
		quote rune
	)
	for _, r := range command + " " {
		switch {
		case quote != 0 && r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\'' && !begun):
			quote, begun = r, true
		case quote != 0 || !strings.ContainsRune(" \t\r\n", r):
			word.WriteRune(r)
			begun = true
		case begun:
			words, begun = append(words, word.String()), false
			word.Reset()
		}
	}
	if quote != 0 {
		return nil, errors.New("a quote is not closed")
	}
	return words, nil
}
