package wire

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/acreplay/acreplay/sim/wire/schema"
)

// noGUID spells the guid 0.
const noGUID = "none"

// notation is how one kind of value is spelled, both ways.
type notation[T any] struct {
	show  func(*line, T) string
	parse func(*line, string) (T, error)
}

type unsigned interface {
	~uint8 | ~uint16 | ~uint32 | ~uint64
}

func plain[T any](show func(T) string, parse func(string) (T, error)) notation[T] {
	return notation[T]{
		func(_ *line, v T) string { return show(v) },
		func(_ *line, s string) (T, error) { return parse(s) },
	}
}

func parseNumber[T unsigned](s string) (T, error) {
	n, err := parseUint(s, bits.Len64(uint64(^T(0))))
	return T(n), err
}

func asDecimal[T unsigned]() notation[T] {
	return plain(func(n T) string { return strconv.FormatUint(uint64(n), 10) }, parseNumber[T])
}

// asBits is asDecimal for a number that has fewer bits on the wire than its type.
func asBits[T unsigned](size int) notation[T] {
	return plain(func(n T) string { return strconv.FormatUint(uint64(n), 10) }, func(s string) (T, error) {
		n, err := parseUint(s, size)
		return T(n), err
	})
}

func asHex[T ~uint16 | ~uint32]() notation[T] {
	return plain(func(n T) string { return hexOf(uint32(n)) }, parseNumber[T])
}

func asEnum[T ~uint8 | ~uint32](e enum) notation[T] {
	return plain(func(n T) string { return e.name(uint32(n)) }, func(s string) (T, error) {
		n, err := e.parse(s)
		if uint32(T(n)) != n {
			return parseNumber[T](s)
		}
		return T(n), err
	})
}

func asMask[T ~uint32](e enum) notation[T] {
	return plain(func(n T) string { return e.maskName(uint32(n)) }, func(s string) (T, error) {
		n, err := e.parseMask(s)
		return T(n), err
	})
}

func asReal[T float32 | float64](size int) notation[T] {
	return plain(func(f T) string { return strconv.FormatFloat(float64(f), 'g', -1, size) }, func(s string) (T, error) {
		f, err := strconv.ParseFloat(s, size)
		if err != nil {
			return 0, fmt.Errorf("%q is not a number that fits a %d-bit float", s, size)
		}
		return T(f), nil
	})
}

func asList[T any](item notation[T]) notation[[]T] {
	return notation[[]T]{
		func(l *line, items []T) string {
			texts := make([]string, len(items))
			for i, v := range items {
				texts[i] = item.show(l, v)
			}
			return strings.Join(texts, ",")
		},
		func(l *line, s string) ([]T, error) {
			if s == "" {
				return nil, nil
			}
			var items []T
			for text := range strings.SplitSeq(s, ",") {
				v, err := item.parse(l, text)
				if err != nil {
					return nil, err
				}
				items = append(items, v)
			}
			return items, nil
		},
	}
}

func parseFloats(s string, into []float32) error {
	floats, err := asList(asFloat).parse(nil, s)
	if err == nil && len(floats) != len(into) {
		return fmt.Errorf("%q is not %d numbers with commas between", s, len(into))
	}
	copy(into, floats)
	return err
}

var (
	asFloat  = asReal[float32](32)
	asDouble = asReal[float64](64)
	asCell   = plain(CellID.String, parseNumber[CellID])
	asClass  = asBits[uint32](31) // all that a packed number has
	asMode   = plain(CombatMode.String, ParseCombatMode)
	asText   = plain(strconv.Quote, parseText)
	asGUID   = notation[GUID]{showGUID, parseNamedGUID}
	asInt    = plain(func(n int32) string { return strconv.Itoa(int(n)) }, parseInt)

	asCommand      = plain(Command.String, parseCommand[Command])
	asShortCommand = plain(ShortCommand.String, parseCommand[ShortCommand])

	asBool = plain(strconv.FormatBool, func(s string) (bool, error) {
		b, err := strconv.ParseBool(s)
		if err != nil {
			return false, fmt.Errorf("%q is not true or false", s)
		}
		return b, nil
	})
	asVec3 = plain(func(v Vec3) string { return asList(asFloat).show(nil, v[:]) }, func(s string) (Vec3, error) {
		var v Vec3
		err := parseFloats(s, v[:])
		return v, err
	})
	asQuat = plain(func(q Quat) string { return asList(asFloat).show(nil, q[:]) }, func(s string) (Quat, error) {
		var q Quat
		err := parseFloats(s, q[:])
		return q, err
	})
)

// parseInt also takes the numbers above the largest int32, as masks are written.
func parseInt(s string) (int32, error) {
	digits, negative := strings.CutPrefix(s, "-")
	n, err := parseUint(digits, 32)
	if err != nil || negative && n > -math.MinInt32 {
		return 0, fmt.Errorf("%q is not a number that fits 32 bits", s)
	}
	if negative {
		n = -n
	}
	return int32(n), nil
}

func parseText(s string) (string, error) {
	for _, r := range s {
		if schema.DecodeText([]byte{schema.EncodeRune(r)}) != string(r) {
			return "", fmt.Errorf("%q is not in Windows-1252, the game's character set", r)
		}
	}
	return s, nil
}

func showGUID(l *line, g GUID) string {
	if g == 0 {
		return noGUID
	}
	if l.names != nil {
		if name := l.names(g); name != "" {
			return name
		}
	}
	return g.String()
}

func parseNamedGUID(l *line, s string) (GUID, error) {
	if g, ok := l.guids[s]; ok || s == noGUID {
		return g, nil
	}
	if g, err := ParseGUID(s); err == nil {
		return g, nil
	}
	names := append(slices.Sorted(maps.Keys(l.guids)), noGUID)
	return 0, fmt.Errorf("%q is not a 32-bit number or one of %s", s, strings.Join(names, ", "))
}

func parseCommand[T Command | ShortCommand](s string) (T, error) {
	byName := commandNames().byName
	if command, ok := byName[s]; ok {
		return T(command), nil
	}
	n, err := parseNumber[T](s)
	if err == nil || s != "" && '0' <= s[0] && s[0] <= '9' {
		return n, err
	}
	// There are 400 names, so list only those that start alike.
	const alikeLetters = 3
	prefix := strings.ToLower(s[:min(len(s), alikeLetters)])
	alike := slices.DeleteFunc(slices.Sorted(maps.Keys(byName)), func(name string) bool {
		return prefix == "" || !strings.HasPrefix(strings.ToLower(name), prefix)
	})
	if len(alike) == 0 {
		alike = []string{"Ready", "WalkForward", "RunForward", "TurnRight", "SideStepRight", "NonCombat"}
	}
	return 0, fmt.Errorf("%q is not a motion command, such as %s", s, strings.Join(alike, ", "))
}

// tuple prints or parses values joined by colons. Defaults at the end are left out.
type tuple struct {
	l     *line
	parts []string
	// shown is how many parts must be printed.
	shown int
	err   error
}

func part[T comparable](t *tuple, p *T, absent T, n notation[T]) {
	switch {
	case !t.l.parsing:
		t.parts = append(t.parts, n.show(t.l, *p))
		if *p != absent || t.shown == 0 {
			t.shown = len(t.parts)
		}
	case len(t.parts) == 0:
		*p = absent
	default:
		value, err := n.parse(t.l, t.parts[0])
		*p, t.parts, t.err = value, t.parts[1:], cmp.Or(t.err, err)
	}
}

func asTuple[T any](walk func(*tuple, *T)) notation[T] {
	return notation[T]{
		func(l *line, v T) string {
			const mostParts = 8
			t := tuple{l: l, parts: make([]string, 0, mostParts)}
			walk(&t, &v)
			return strings.Join(t.parts[:t.shown], ":")
		},
		func(l *line, s string) (T, error) {
			var v T
			t := tuple{l: l, parts: strings.Split(s, ":")}
			walk(&t, &v)
			if t.err == nil && len(t.parts) > 0 {
				return v, errors.New(strconv.Quote(s) + " has too many colons")
			}
			return v, t.err
		},
	}
}

type channelStamp struct {
	channel Channel
	stamp   Stamp
}

var (
	asChannelStamp = asTuple(func(t *tuple, s *channelStamp) {
		part(t, &s.channel, 0, asEnum[Channel](channelNames))
		part(t, &s.stamp, 0, asDecimal[Stamp]())
	})
	asLink = asTuple(func(t *tuple, link *Link) {
		part(t, &link.Object, 0, asGUID)
		part(t, &link.Location, 0, asEnum[uint32](parentPlaceNames))
	})
	asPlacement = asTuple(func(t *tuple, p *Placement) {
		part(t, &p.Item, 0, asGUID)
		part(t, &p.Location, 0, asMask[EquipMask](slotNames))
		part(t, &p.Priority, 0, asHex[uint32]())
	})
	asAction = asTuple(func(t *tuple, a *Action) {
		part(t, &a.Command, 0, asShortCommand)
		part(t, &a.Stamp, 0, asBits[uint16](15))
		part(t, &a.Speed, 1, asFloat)
		part(t, &a.Autonomous, false, asBool)
	})
)

// asContent spells an entry of a list in which most are of the usual type.
func asContent(usual uint32) notation[Content] {
	return asTuple(func(t *tuple, c *Content) {
		part(t, &c.Item, 0, asGUID)
		part(t, &c.Type, usual, asEnum[uint32](containerTypeNames))
	})
}
