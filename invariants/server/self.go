package server

import (
	"fmt"
	"reflect"
	"time"

	"github.com/acreplay/acreplay/invariants/internal/breach"
	"github.com/acreplay/acreplay/invariants/internal/pose"
	"github.com/acreplay/acreplay/invariants/rule"
	"github.com/acreplay/acreplay/sim/wire"
)

const (
	// teleportTime is how long a teleport may take, and teleportSlack how long round one an object may be described far away.
	teleportTime  = time.Minute
	teleportSlack = 10 * time.Second
	// expiryTime is longer than a client keeps what is out of view (OBJ-14).
	expiryTime = 30 * time.Second
	// farthestBlocks is how many landblocks away an object may be described.
	farthestBlocks = 2
)

// self is what is known of the player's own body.
type self struct {
	// place has no cell until one is known. facing says that its heading can be trusted.
	place  wire.Position
	facing bool
	// stays holds each landblock that the player has entered.
	stays                       []stay
	hasLogin, hidden, attacking bool
	teleportedAt, completedAt   time.Duration
	// keys is the last MoveToState's, jump the last Jump, and walk the server's order to walk, while nothing has ended it.
	keys       *wire.RawState
	jump, walk entry
	// idleKeys is a MoveToState that changed nothing during that walk.
	idleKeys entry
}

type stay struct {
	cell wire.CellID
	from time.Duration
}

func (c *Client) loggedIn() bool { return c.hasLogin || c.Joined }

func blocksApart(a, b wire.CellID) int {
	dx, dy := int(a>>24)-int(b>>24), int(a>>16&0xFF)-int(b>>16&0xFF)
	return max(dx, -dx, dy, -dy)
}

func (c *Client) standAt(p *wire.Position) {
	if !pose.Valid(p) {
		return
	}
	if len(c.stays) == 0 || blocksApart(p.Cell, c.place.Cell) > 0 {
		c.stays = append(c.stays, stay{p.Cell, c.now})
	}
	c.place, c.facing = *p, c.keys == nil || c.keys.Turn.Command == 0
}

// follow takes what an inbound message says of positions and of the player's body.
func (c *Client) follow(e entry) {
	ofPlayer := e.Subject == c.Player
	switch m := e.Body.(type) {
	case *wire.PlayerTeleport:
		c.expectArrival(e)
	case *wire.UpdatePosition:
		c.takePosition(e, &m.PositionPack)
	case *wire.PositionAndMovement:
		c.takePosition(e, &m.Position)
	case *wire.CreateObject, *wire.UpdateObject:
		c.checkDescribedPlace(e, &e.Description().Physics)
	case *wire.SetState:
		c.hidden = c.hidden && !ofPlayer || ofPlayer && m.State&wire.StateHidden != 0
	case *wire.VectorUpdate:
		if ofPlayer {
			c.checkJumpEcho(e, m.Velocity)
		}
	case *wire.UpdateMotion:
		if ofPlayer && m.Autonomous == 0 {
			c.takeOrder(e, m.Body.Type)
			c.modeAnsweredAt = e.At
		}
	case *wire.AttackDone:
		c.attacking = c.attacking && m.Error == 0
	case *wire.InventoryServerSaveFailed:
		c.checkCancelled(m.Error)
	case *wire.UseDone:
		c.checkCancelled(m.Error)
	case *wire.WeenieError:
		c.checkCancelled(m.Error)
	}
}

func (c *Client) takePosition(e entry, p *wire.PositionPack) {
	if c.checkValid(e, &p.Position) && c.put(e.Subject, p.Stamp, p.Position.Cell, wire.Link{}) && e.Subject == c.Player {
		c.standAt(&p.Position)
	}
}

// checkValid flags a position that a client drops (SND-16).
func (c *Client) checkValid(e entry, p *wire.Position) bool {
	valid := pose.Valid(p)
	if !valid {
		b := c.fault(rule.PositionSound, e, e.Subject, "position", "the position of %v is not valid, so a client drops it: cell %v, origin %v, rotation %v", e.Subject, p.Cell, p.Origin, p.Rotation)
		b.Needs = 0
		c.report(b)
	}
	return valid
}

// checkDescribedPlace wants an object to be described near the player, unless a teleport is near in time (SND-16).
func (c *Client) checkDescribedPlace(e entry, d *wire.PhysicsDesc) {
	if e.Subject == c.Player {
		c.hidden = d.State&wire.StateHidden != 0
	}
	here := c.place.Cell
	switch {
	case d.Position.Cell == 0 || d.Parent.Object != 0 || !c.checkValid(e, &d.Position):
	case e.Subject == c.Player:
		c.standAt(&d.Position)
	case d.State&wire.StateMissile != 0:
		c.checkShot(e, d, e.Description().Weenie.Class)
	case here != 0 && blocksApart(here, d.Position.Cell) > farthestBlocks:
		c.expect(rule.PositionSound, teleportSlack, func() *breach.Breach {
			if c.teleportedAt >= e.At-teleportSlack || blocksApart(c.place.Cell, d.Position.Cell) <= farthestBlocks {
				return nil
			}
			return since(c.stays[len(c.stays)-1].from, c.fault(rule.PositionSound, e, e.Subject, "cell",
				"%v is described in %v, %d landblocks from the player in %v", e.Subject, d.Position.Cell, blocksApart(here, d.Position.Cell), here))
		}).lapses = true
	}
}

// expectArrival wants the player to be seen again after a teleport (SND-17).
func (c *Client) expectArrival(e entry) {
	c.teleportedAt, c.walk = e.At, entry{}
	c.expect(rule.TeleportEnds, teleportTime, func() *breach.Breach {
		if !c.hidden || c.teleportedAt > e.At {
			return nil
		}
		b := c.fault(rule.TeleportEnds, e, c.Player, "state", "the player is still hidden %v after a teleport", teleportTime)
		if c.completedAt > e.At {
			b.Fault, b.Field, b.Text = rule.ServerFault, "unanswered", fmt.Sprintf("%s, though the client sent LoginComplete at %.2f s", b.Text, c.completedAt.Seconds())
		}
		return b
	}).lapses = true
}

func (c *Client) followSent(e entry) {
	switch m := e.Body.(type) {
	case *wire.LoginComplete:
		c.completedAt = e.At
	case *wire.AutonomousPosition:
		c.standAt(&m.Position)
	case *wire.MoveToState:
		if c.walk.Message != nil && c.keys != nil && reflect.DeepEqual(*c.keys, m.State) {
			c.idleKeys = e
		}
		c.keys, c.walk = &m.State, entry{}
		c.standAt(&m.Position)
	case *wire.Jump:
		if c.jump = e; m.Form != wire.JumpRetail {
			b := c.fault(rule.NeedlessRequest, e, c.Player, "form", "%v lacks the position that retail sends with a jump", e)
			b.Level, b.Needs = rule.Info, 0
			c.report(b)
		}
	case *wire.Attack:
		c.attacking = m.Missile
	}
}

func (c *Client) takeOrder(e entry, kind wire.MovementType) {
	c.walk = entry{}
	if kind == wire.MoveToObject || kind == wire.MoveToPosition {
		c.walk = e
	}
	c.facing = c.facing && (kind < wire.MoveToObject || kind > wire.TurnToHeading)
}

// checkCancelled flags a MoveToState that changed nothing, once the server shows that it cancelled the walk for it (OUT-21).
func (c *Client) checkCancelled(code uint32) {
	const actionCancelled = 0x36
	if e := c.idleKeys; code == actionCancelled && e.Message != nil && c.now-e.At <= settling {
		c.idleKeys = entry{}
		c.report(c.fault(rule.NeedlessRequest, e, c.Player, "state", "%v changes nothing, but cancels the server's walk and with it the request", e))
	}
}

// checkAsked flags a request for an object that a correct client has forgotten (OUT-21).
func (c *Client) checkAsked(e entry) {
	_, isUse := e.Body.(*wire.Use)
	t := c.all[e.Subject]
	if !isUse && !e.Is(wire.Request) || t == nil || !t.described || t.cell == 0 || c.Holds(e.Subject) {
		return
	}
	until := e.At
	for i := len(c.stays) - 1; i >= 0 && until > t.placedAt; i-- {
		from := max(c.stays[i].from, t.placedAt)
		if blocksApart(c.stays[i].cell, t.cell) <= 1 {
			until = from
		} else if until-from > expiryTime {
			c.report(since(t.placedAt, c.fault(rule.NeedlessRequest, e, e.Subject, "known", "%v is for %v, which expired while the player was away from %.2f s, and was not described again", e, e.Subject, from.Seconds())))
			return
		}
	}
}
