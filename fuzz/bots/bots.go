// Package bots fuzzes a game server with groups of clients, and counts every item.
//
// Each group plays episodes: it stocks itself with admin commands, sends requests that overlap, race or are invalid,
// logs out and in, and takes a census. An episode that breaks a rule is played again and shrunk to a short case.
//
//	result, err := bots.Run(ctx, bots.Config{Episodes: 1000, Bugs: []string{"merge-race"}})
//
// It is for a test server that the user runs. With no Server it plays the model server, on a virtual clock.
package bots

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"time"

	"github.com/acreplay/acreplay/fuzz/bots/internal/episode"
	"github.com/acreplay/acreplay/fuzz/bots/script"
	"github.com/acreplay/acreplay/fuzz/world"
	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/replay/live/network"
)

const (
	// MaxGroups is the number of spots that groups can stand on.
	MaxGroups = 64
	// DefaultGroups leaves a few of the 128 sessions that ACE allows.
	DefaultGroups = 60
	modelGroups   = 2
)

// Config says what to play, and against which server.
type Config struct {
	// Server is the lower of the server's two ports. If it is not valid, the model server is played.
	Server netip.AddrPort
	// IsOwn says that the server is the user's own, without which only one on loopback is played.
	IsOwn bool
	// Bugs names those to plant in the model server.
	Bugs []string
	// Known holds causes that are to be steered round from the start.
	Known []string
	// Cases, if there are any, are played in place of generated episodes.
	Cases []script.Case
	// No episode is generated after so much real Time, or after so many Episodes. 0 is no limit.
	Time     time.Duration
	Episodes int
	Seed     uint64
	// Groups, Kit and Quiet have defaults. Quiet is how long a server must say nothing of any item before a slow step is over.
	Groups int
	Kit    script.Kit
	Quiet  time.Duration

	// Each of these may be nil. Found gets each finding as soon as it has a case, and again if it gets a better one.
	Found    func(*Finding)
	Progress func(*Result)
	Note     func(string)
	// Played gets the recordings of each generated episode.
	Played func(recordings [2]*replay.Log)
}

// Result is what a run did and found.
type Result struct {
	// Episodes and Requests count all that were played, in shrinking too. Pings and admin commands are no requests.
	Episodes, Requests int
	Elapsed            time.Duration
	// Groups is how many played. Abandoned says that all of them gave up before a limit was reached.
	Groups    int
	Abandoned bool
	// Uncounted counts, by the reason, the episodes whose census could not be taken.
	Uncounted map[string]int
	// Passed holds the numbers of the Cases that were counted, and broke no rule.
	Passed []int
	// Answers holds, for each of those, its requests and what the server made of them.
	Answers map[int][]Answer
	// Shrinking counts the failed episodes that are being shrunk, for Progress.
	Shrinking int
	// Findings holds the gravest first. If Cases were given, each Finding has the number of its own.
	Findings []*Finding
}

// Answer is a request of a case, and what its bot then heard of the item.
type Answer = episode.Answer

// Finding is one fault of the server's.
type Finding struct {
	invariants.Finding
	// Others holds what else the same case breaks.
	Others []invariants.Finding
	Case   script.Case
	// CaseNumber is its place among the Cases that were given.
	CaseNumber int
	// IsShrunk says that no request can be left out, and IsRepeatable that the case has failed more than once.
	IsShrunk, IsRepeatable bool
	// Recordings holds each bot's, from the last time that the case was played.
	Recordings [2]*replay.Log
	// Suspects holds the other episodes that were under way when the whole server fell silent.
	Suspects []script.Case

	fault
}

// Check returns the reason why a run cannot be made, if it can tell without one.
func (c *Config) Check() error {
	switch {
	case c.Groups < 0 || c.Groups > MaxGroups:
		return fmt.Errorf("--groups is %d: want 1 to %d", c.Groups, MaxGroups)
	case !c.Server.IsValid():
	case len(c.Bugs) > 0:
		return fmt.Errorf("--bug plants a fault in the model server, and cannot go with --server; 'acreplay serve --bug %s' hosts such a server", c.Bugs[0])
	case !c.Server.Addr().IsLoopback() && !c.IsOwn:
		return NotLoopback(c.Server.Addr().String())
	}
	_, err := world.Plant(c.Bugs...)
	return err
}

// NotLoopback returns the refusal to play against a host that may be somebody else's.
func NotLoopback(host string) error {
	return fmt.Errorf("%.100q is not on loopback. Bots make accounts, copy items and may crash a server, so add --own-server only if it is a test server that you run", host)
}

// Run plays until a limit is reached or ctx ends. With an error there may still be a result, of all that came before.
func Run(ctx context.Context, c Config) (*Result, error) {
	if err := c.Check(); err != nil {
		return nil, err
	}
	if !c.Server.IsValid() {
		c.Groups = cmp.Or(c.Groups, modelGroups)
		return runOnModel(ctx, c)
	}
	udp := network.NewUDP(network.Loopback)
	defer udp.CloseAll()
	client := NewClient(udp, c)
	udp.Run(ctx, client)
	return client.Result()
}
