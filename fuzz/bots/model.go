package bots

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/acreplay/acreplay/fuzz/bots/internal/episode"
	"github.com/acreplay/acreplay/fuzz/world"
	"github.com/acreplay/acreplay/sim/wire"
)

// modelConn is a bot's connection to a model server in the same process.
type modelConn struct {
	*world.Session
	receive  func(now, at time.Duration, m *wire.Message)
	rouse    func()
	isClosed bool
}

func (c *modelConn) Send(now time.Duration, messages ...*wire.Message) {
	for _, m := range messages {
		c.Receive(m, now)
	}
}

func (c *modelConn) Close(now time.Duration) {
	c.isClosed = true
	c.Session.Close(now)
}

func (c *modelConn) IsClosed() bool { return c.isClosed }

// runOnModel moves a virtual clock from one event to the next.
func runOnModel(ctx context.Context, c Config) (*Result, error) {
	bugs, err := world.Plant(c.Bugs...)
	if err != nil {
		return nil, err
	}
	w := world.New(rand.New(rand.NewPCG(c.Seed, 0)), world.Config{Bugs: bugs})
	var conns []*modelConn
	var s *swarm
	dial := func(rouse func()) episode.Dialer {
		return func(login episode.Login, receive func(now, at time.Duration, m *wire.Message)) (episode.Conn, error) {
			conn := &modelConn{Session: w.Connect(login.Account, s.now), receive: receive, rouse: rouse}
			conns = append(slices.DeleteFunc(conns, (*modelConn).IsClosed), conn)
			return conn, nil
		}
	}
	logins, began := 0, time.Now()
	s = newSwarm(c, dial, func() episode.Login {
		logins++
		return episode.Login{Account: fmt.Sprint("bot", logins), Character: "Bot"}
	})
	s.elapsed = func() time.Duration { return time.Since(began) }

	now := time.Duration(0)
	for !s.isDone() && ctx.Err() == nil {
		for _, conn := range conns {
			for sent, ok := conn.Take(now); ok && !conn.isClosed; sent, ok = conn.Take(now) {
				conn.receive(now, now, sent.Message)
				conn.rouse()
			}
		}
		s.heardAt = now
		next := s.pass(now)
		if due, ok := w.Due(); ok {
			next = min(next, due)
		}
		for _, conn := range conns {
			if due, ok := conn.Next(); ok {
				next = min(next, due)
			}
		}
		now = max(now, next)
		w.Pass(now)
	}
	s.finish(now)
	return &s.result, s.err
}
