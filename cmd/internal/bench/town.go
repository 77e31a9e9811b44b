package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	"github.com/acreplay/acreplay/sim/wire"
)

const (
	townPlayer    wire.GUID   = 0x50000001
	townCell      wire.CellID = 0xA9B40019
	townCreatures             = 40
	townCorpses               = 5
	corpseItems               = 4
	// townGap is the usual mean time between messages.
	townGap = 125 * time.Millisecond
	// A crowded capture is so long, with so much between its messages.
	crowdLength = 3 * time.Minute
	crowdGap    = 50 * time.Millisecond
)

// town is an endless, legal stream of inbound messages. Creatures move about,
// die and are replaced; their corpses are opened, listed, closed and removed.
type town struct {
	rng          *rand.Rand
	queue        []*wire.Message
	player, last wire.GUID
	events       uint32
	creatures    [townCreatures]creature
	corpses      []wire.GUID
	// loots says that the player takes an item from each corpse. carried holds those items, and actions counts the requests.
	loots   bool
	carried []wire.GUID
	actions uint32
}

type creature struct {
	guid             wire.GUID
	position, motion wire.Stamp
}

// newTown queues a login, after which some resting objects are known beside the creatures.
func newTown(resting int) *town { return newTownOf(0, resting) }

// newTownOf is newTown for one of many players of a server, who share no guid.
func newTownOf(number, resting int) *town {
	t := &town{rng: rand.New(rand.NewPCG(1, 1+uint64(number))), player: townPlayer + wire.GUID(number), last: 0x80000000 + wire.GUID(number)<<20}
	t.event(&wire.PlayerDescription{})
	t.send(&wire.PlayerCreate{Player: t.player})
	t.send(&wire.CreateObject{Description: wire.Description{
		Object: t.player, Physics: t.standing(), Weenie: wire.WeenieDesc{Name: "Adventurer", Behavior: wire.BehaviorPlayer},
	}})
	for i := range t.creatures {
		t.creatures[i] = t.spawn()
	}
	// The scenery draws its own numbers, so that the traffic is the same whatever its amount.
	traffic := t.rng
	t.rng = rand.New(rand.NewPCG(2, 2))
	for range resting {
		t.create(t.standing(), wire.WeenieDesc{Name: "Barrel"})
	}
	t.rng = traffic
	return t
}

func (t *town) next() *wire.Message {
	if len(t.queue) == 0 {
		t.happen()
	}
	m := t.queue[0]
	t.queue = t.queue[1:]
	return m
}

func (t *town) happen() {
	c := &t.creatures[t.rng.IntN(townCreatures)]
	switch roll := t.rng.IntN(100); {
	case roll < 55:
		t.reposition(c)
	case roll < 88:
		t.startOrStop(c)
	case roll < 99:
		t.event(&wire.UpdateHealth{Object: c.guid, Fraction: t.rng.Float32()})
	default:
		t.send(&wire.DeleteObject{Object: c.guid})
		t.leaveCorpse()
		*c = t.spawn()
	}
}

func (t *town) reposition(c *creature) {
	c.position++
	t.send(&wire.UpdatePosition{Object: c.guid, PositionPack: wire.PositionPack{Flags: wire.PositionGrounded, Position: t.place(), Stamp: c.position}})
}

func (t *town) startOrStop(c *creature) {
	c.motion++
	state := wire.IdleInterpreted()
	if c.motion%2 == 1 {
		state.Forward = wire.WalkForward.Short()
	}
	t.send(&wire.UpdateMotion{Object: c.guid, MovementData: wire.MovementData{
		Stamp: c.motion, ServerControl: c.motion, Body: wire.MovementBody{State: state},
	}})
}

func (t *town) leaveCorpse() {
	corpse := t.create(t.standing(), wire.WeenieDesc{Name: "Corpse of Drudge", Behavior: wire.BehaviorCorpse | wire.BehaviorOpenable, ItemCapacity: 120})
	listing := &wire.ViewContents{Container: corpse}
	for range corpseItems {
		listing.Contents = append(listing.Contents, wire.Content{Item: t.create(wire.PhysicsDesc{}, wire.WeenieDesc{Name: "Ring", Container: corpse})})
	}
	t.event(listing)
	if t.loots {
		t.loot(listing.Contents[0].Item)
	}
	t.event(&wire.CloseGroundContainer{Container: corpse})
	if t.corpses = append(t.corpses, corpse); len(t.corpses) > townCorpses {
		t.send(&wire.DeleteObject{Object: t.corpses[0]})
		t.corpses = t.corpses[1:]
	}
}

// loot takes an item as ACE answers that, and uses up the oldest once the pack is full.
func (t *town) loot(item wire.GUID) {
	const mostCarried = 60
	t.act(&wire.PutItemInContainer{Item: item, Container: t.player})
	t.send(&wire.PropertyGUID{Object: item, Key: wire.KeyContainer, Value: t.player})
	t.event(&wire.PutObjInContainer{Item: item, Container: t.player})
	if t.carried = append(t.carried, item); len(t.carried) > mostCarried {
		t.send(&wire.InventoryRemoveObject{Item: t.carried[0]})
		t.carried = t.carried[1:]
	}
}

func (t *town) spawn() creature {
	return creature{guid: t.create(t.standing(), wire.WeenieDesc{Name: "Drudge", Behavior: wire.BehaviorAttackable})}
}

func (t *town) create(physics wire.PhysicsDesc, weenie wire.WeenieDesc) wire.GUID {
	t.last++
	t.send(&wire.CreateObject{Description: wire.Description{Object: t.last, Physics: physics, Weenie: weenie}})
	return t.last
}

func (t *town) standing() wire.PhysicsDesc {
	return wire.PhysicsDesc{State: wire.StateGravity, Position: t.place()}
}

func (t *town) place() wire.Position {
	return wire.Position{Cell: townCell, Origin: wire.Vec3{72 + 24*t.rng.Float32(), 24 * t.rng.Float32(), 94}, Rotation: wire.Quat{1}}
}

func (t *town) send(body wire.Body) { t.queue = append(t.queue, wire.New(body)) }

func (t *town) act(body wire.Body) {
	t.actions++
	t.queue = append(t.queue, wire.NewAction(t.actions, body))
}

func (t *town) event(body wire.Body) {
	t.events++
	t.queue = append(t.queue, wire.NewEvent(t.player, t.events, body))
}

// townLog writes a log of the town in the format of name's extension, unless
// that is done, and returns its path. A pause comes before its last message.
func (l *lab) townLog(name string, length, gap, pause time.Duration) (string, error) {
	return l.logOf(newTown(100), name, length, gap, pause)
}

// huntLog is townLog for a player who loots.
func (l *lab) huntLog(name string, length time.Duration) (string, error) {
	t := newTown(100)
	t.loots = true
	return l.logOf(t, name, length, townGap, 0)
}

// crowdLog is townLog for a capture that begins after the login, as the player arrives among 400 objects.
func (l *lab) crowdLog(name string) (string, error) {
	const loginMessages = 3
	t := newTown(400 - townCreatures)
	arrival := wire.NewAction(1, &wire.AutonomousPosition{Position: t.place(), Contact: wire.ContactGround})
	t.queue = append([]*wire.Message{arrival}, t.queue[loginMessages:]...)
	return l.logOf(t, name, crowdLength, crowdGap, 0)
}

func (l *lab) logOf(t *town, name string, length, gap, pause time.Duration) (string, error) {
	return l.writeLog(name, func(write func(time.Duration, *wire.Message)) {
		for len(t.queue) > 0 {
			write(0, t.next())
		}
		for at := time.Duration(0); at < length && l.ctx.Err() == nil; at += time.Duration(t.rng.Int64N(int64(2 * gap))) {
			for write(at, t.next()); len(t.queue) > 0; at += gap {
				write(at, t.next())
			}
		}
		write(length+time.Minute+pause, t.next())
	})
}

// writeLog makes a log of what play writes, in the format of name's extension, unless that is done. It returns the path.
func (l *lab) writeLog(name string, play func(write func(time.Duration, *wire.Message))) (string, error) {
	path, text := l.path(name), l.path(name+".jsonl")
	if l.made[name] {
		return path, nil
	}
	file, err := os.Create(text)
	if err != nil {
		return "", err
	}
	out := bufio.NewWriter(file)
	fmt.Fprintf(out, "{\"acreplay\":1}\n")
	play(func(at time.Duration, m *wire.Message) {
		key := "in"
		if m.Dir == wire.Out {
			key = "out"
		}
		fmt.Fprintf(out, "{\"t\":%.3f,%q:\"%x\"}\n", at.Seconds(), key, m.Bytes())
	})
	if err = errors.Join(out.Flush(), file.Close()); err == nil {
		_, err = l.run(l.acreplay, "convert", text, path)
	}
	l.made[name] = err == nil
	return path, errors.Join(err, os.Remove(text))
}
