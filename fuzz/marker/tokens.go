package marker

import (
	"encoding/hex"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// token is a number or a word of a dump.
type token struct {
	text   string
	offset int
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isWordByte(c byte) bool {
	return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c >= 0x80
}

// mayBeInToken reports whether a byte can be part of a token, as a sign or a decimal point can.
func mayBeInToken(c byte) bool { return isWordByte(c) || c == '.' || c == '-' || c == '+' }

// tokensOf splits dump[from:to].
func tokensOf(dump string, from, to int) (tokens []token) {
	digitAt := func(i int) bool { return i < to && isDigit(dump[i]) }
	for i := from; i < to; i++ {
		if !isWordByte(dump[i]) && (dump[i] != '-' || !digitAt(i+1)) {
			continue
		}
		start, isNumber := i, dump[i] == '-' || digitAt(i)
		for i++; i < to; i++ {
			isExponentSign := (dump[i] == '-' || dump[i] == '+') && dump[i-1]|0x20 == 'e'
			if inNumber := isNumber && digitAt(i+1) && (dump[i] == '.' || isExponentSign); !inNumber && !isWordByte(dump[i]) {
				break
			}
		}
		tokens = append(tokens, token{dump[start:i], start})
	}
	return tokens
}

// change is how two dumps differ as multisets of tokens, so that a hash table may be dumped in any order.
type change struct{ left, entered []token }

func changeBetween(before, after string) change {
	// Most of two dumps is the same, and need not be split.
	start, tail, shorter := 0, 0, min(len(before), len(after))
	for start < shorter && before[start] == after[start] {
		start++
	}
	for start > 0 && mayBeInToken(before[start-1]) {
		start--
	}
	for tail < shorter-start && before[len(before)-1-tail] == after[len(after)-1-tail] {
		tail++
	}
	for tail > 0 && mayBeInToken(before[len(before)-tail]) {
		tail--
	}
	old, current := tokensOf(before, start, len(before)-tail), tokensOf(after, start, len(after)-tail)
	return change{left: without(old, current), entered: without(current, old)}
}

func without(tokens, others []token) (rest []token) {
	counts := make(map[string]int, len(others))
	for _, t := range others {
		counts[t.text]++
	}
	for _, t := range tokens {
		if counts[t.text]--; counts[t.text] < 0 {
			rest = append(rest, t)
		}
	}
	return rest
}

func (c change) isNone() bool { return len(c.left)+len(c.entered) == 0 }

// shows returns the token that entered, if one that spells a left and one that spells b entered.
func (c change) shows(a, b spelling) (token, bool) {
	if at := slices.IndexFunc(c.entered, b); at >= 0 && slices.ContainsFunc(c.left, a) {
		return c.entered[at], true
	}
	return token{}, false
}

// spelling reports whether a token is a way to write some value.
type spelling func(token) bool

// integer is spelled in decimal, signed or not, or in hexadecimal with or without 0x.
func integer(bits uint64, size int) spelling {
	unused := 64 - 8*size
	signed := int64(bits<<unused) >> unused
	return func(t token) bool {
		text := strings.TrimSuffix(t.text, ".0")
		if n, err := strconv.ParseInt(text, 10, 64); err == nil && n == signed {
			return true
		}
		// A signed number may have been widened before it was written as an unsigned one.
		if n, err := strconv.ParseUint(text, 10, 64); err == nil && (n == bits || n == uint64(signed)) {
			return true
		}
		n, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(text), "0x"), 16, 64)
		return err == nil && (n == bits || n == uint64(signed))
	}
}

// float is spelled with six digits or more, which is as few as C's %g gives.
func float(value float64) spelling {
	const tolerance = 1e-5
	return func(t token) bool {
		n, err := strconv.ParseFloat(t.text, 64)
		return err == nil && !math.IsInf(value, 0) && (math.Abs(n-value) <= tolerance*math.Abs(value) || float64(float32(n)) == value)
	}
}

// word is spelled as it is, in either case.
func word(text string) spelling {
	return func(t token) bool { return strings.EqualFold(t.text, text) }
}

func isNumber(t token) bool { return isDigit(t.text[0]) || t.text[0] == '-' }

// holdsBytes reports whether a dump has these bytes in order, as a list of numbers or as one run of hexadecimal digits.
func holdsBytes(dump string, data []byte) bool {
	if strings.Contains(strings.ToLower(dump), hex.EncodeToString(data)) {
		return true
	}
	tokens := tokensOf(dump, 0, len(dump))
	for start := 0; start+len(data) <= len(tokens); start++ {
		if slices.EqualFunc(tokens[start:start+len(data)], data, func(t token, b byte) bool { return isNumber(t) && integer(uint64(b), 1)(t) }) {
			return true
		}
	}
	return false
}

var escape = regexp.MustCompile(`\\(?:u\{([0-9a-fA-F]{1,6})\}|u([0-9a-fA-F]{4})|x([0-9a-fA-F]{2}))`)

// unescaped undoes the ways in which languages write a character by its number.
func unescaped(dump string) string {
	if !strings.Contains(dump, `\`) {
		return dump
	}
	return escape.ReplaceAllStringFunc(dump, func(escaped string) string {
		n, _ := strconv.ParseUint(strings.Trim(escaped[2:], "{}"), 16, 32) // the pattern has only digits there
		return string(rune(n))
	})
}

var lastLabel = regexp.MustCompile(`(\w+)["']?\s*[:=]\s*(?:\w+\(|["'(])*$`)

// labelBefore returns the name that a dump gives to the value at an offset, such as "item" in `item: Some(Guid(7))`, or "".
func labelBefore(dump string, offset int) string {
	const reach = 80
	if match := lastLabel.FindStringSubmatch(dump[max(0, offset-reach):offset]); match != nil {
		return match[1]
	}
	return ""
}

// plainName takes from a field's name what differs between languages and authors: parent_guid and ParentId are both "parent".
func plainName(name string) string {
	name = strings.ToLower(strings.ReplaceAll(name, "_", ""))
	for _, suffix := range []string{"guid", "id"} {
		if plain, has := strings.CutSuffix(name, suffix); has && plain != "" {
			return plain
		} else if has {
			return "guid"
		}
	}
	return name
}

// excerpt quotes the start of a client's text.
func excerpt(text string) string { return fmt.Sprintf("%.120q", text) }
