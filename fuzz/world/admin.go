package world

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/acreplay/acreplay/sim/wire"
)

// These bound what commands can make.
const maxThings, maxPlaces = 2000, 256

// makeable holds the classes that commands can make.
var makeable = slices.Concat(itemClasses, []*wire.WeenieDesc{&scarab, &copper, &merchant, &chest, &corpse})

// receiveCommand answers a message of an admin's, and reports whether m is one. Every player is an admin.
func (s *Session) receiveCommand(m *wire.Message) bool {
	switch r := m.Body.(type) {
	case *wire.PingRequest:
		s.sendEvent(&wire.PingResponse{})
	case *wire.IdentifyObject:
		s.selected = s.find(r.Object)
	case *wire.QueryHealth:
		s.selected = s.find(r.Object)
	case *wire.Talk:
		if words := strings.Fields(r.Text); len(words) > 0 && words[0][0] == '@' {
			s.obey(words[0][1:], words[1:])
		}
	default:
		return false
	}
	return true
}

func (s *Session) obey(command string, arguments []string) {
	switch command {
	case "ci":
		if t := s.makeAsked(arguments); t != nil && (!t.isItem() || !s.receive(t)) {
			t.destroy()
		}
	case "create":
		if t := s.makeAsked(arguments); t != nil {
			t.position = s.near(s.player.position, 1)
			s.reveal(t)
		}
	case "delete":
		s.deleteSelected()
	case "teleloc":
		s.teleportTo(arguments)
	case "save-now":
		s.save()
	default:
		s.say("Unknown command: " + command)
	}
}

// makeAsked returns a thing of the class and the size that a command names, or nil after saying why not.
func (s *Session) makeAsked(arguments []string) *thing {
	arguments = append(arguments, "1", "1")
	at := slices.IndexFunc(makeable, func(class *wire.WeenieDesc) bool { return fmt.Sprint(class.Class) == arguments[0] })
	size, err := strconv.ParseUint(arguments[1], 10, 16)
	switch s.sweep(); {
	case at < 0:
		s.say(arguments[0] + " is not a valid weenie.")
	case err != nil || size == 0:
		s.say("A stack has from 1 to 65535.")
	case len(s.things) >= maxThings:
		s.say("There is no room for more here.")
	default:
		t := s.make(makeable[at])
		t.stack = min(int(size), max(int(t.MaxStack), 1))
		return t
	}
	return nil
}

func (s *Session) deleteSelected() {
	t := s.selected
	if t == nil || !s.visible(t) || t.root().isPlayed && !s.owned(t) || s.isOffered(t) {
		s.say("Delete failed.")
		return
	}
	s.closeForAll(t)
	wasOwned := s.owned(t)
	if t.wielder != nil {
		s.off(t)
	}
	t.destroy()
	if s.delete(t); wasOwned {
		s.sayBurden()
	}
}

func (s *Session) teleportTo(arguments []string) {
	arguments = append(arguments, "", "", "", "")
	cell, err := strconv.ParseUint(strings.TrimPrefix(arguments[0], "0x"), 16, 32)
	to, isSound := wire.Position{Cell: wire.CellID(cell), Rotation: wire.Quat{1}}, err == nil && cell&0xFFFF != 0
	for axis := range to.Origin {
		metres, err := strconv.ParseFloat(arguments[1+axis], 32)
		to.Origin[axis], isSound = float32(metres), isSound && err == nil && math.Abs(metres) < 1000
	}
	if !isSound || len(s.places) >= maxPlaces {
		s.say("Invalid arguments for @teleloc")
		return
	}
	s.hop(to)
}
