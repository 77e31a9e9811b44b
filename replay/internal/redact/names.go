// Package redact takes out of a log what would tell who played.
package redact

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/acreplay/acreplay/sim/wire"
	"github.com/acreplay/acreplay/sim/wire/schema"
)

// Names replaces the names of players, and of what is named after them. It
// must learn from a whole log before it replaces anything.
type Names struct {
	// aliases maps a player's name to its stand-in; owners does so by guid.
	aliases   map[string]string
	owners    map[wire.GUID]string
	creatures map[string]bool
	// lengths holds those of the keys of aliases, in order and once each.
	lengths []int
	// namedAfter holds, by its name, a description of each object that may be named after a player.
	namedAfter map[string]*wire.Description
}

// stranger stands for a player who is named in the log but never described.
const stranger = "a player"

// alias matches the stand-ins, which a second redaction leaves alone.
var alias = regexp.MustCompile(`^Player\d+$`)

func isPlayer(d *wire.Description) bool {
	return d.Weenie.Behavior&wire.BehaviorPlayer != 0 || d.Object.IsPlayer()
}

// Learn notes the name in a description.
func (n *Names) Learn(d *wire.Description) {
	if n.aliases == nil {
		n.aliases, n.owners, n.creatures = map[string]string{}, map[wire.GUID]string{}, map[string]bool{}
		n.namedAfter = map[string]*wire.Description{}
	}
	if w := &d.Weenie; w.PetOwner != 0 || w.HouseOwner != 0 || w.Behavior&wire.BehaviorCorpse != 0 {
		n.namedAfter[w.Name] = d
	}
	// A plus sign marks an administrator, and is left out of some names.
	name := strings.TrimPrefix(d.Weenie.Name, "+")
	if !isPlayer(d) {
		if d.Weenie.ItemType&wire.TypeCreature != 0 && d.Weenie.PetOwner == 0 {
			n.creatures[name] = true
		}
		return
	}
	if name != "" && n.aliases[name] == "" {
		n.aliases[name] = fmt.Sprintf("Player%d", len(n.aliases)+1)
		if alias.MatchString(name) {
			n.aliases[name] = name
		}
		if at, found := slices.BinarySearch(n.lengths, len(name)); !found {
			n.lengths = slices.Insert(n.lengths, at, len(name))
		}
	}
	n.owners[d.Object] = n.aliases[name]
}

// Of returns the name and plural name that a description should have.
func (n *Names) Of(d *wire.Description) (name, plural string) {
	w := &d.Weenie
	owner := func(g wire.GUID) string { return cmp.Or(n.owners[g], stranger) }
	switch kind, of, isRemains := strings.Cut(w.Name, " of "); {
	case isPlayer(d):
		return n.aliases[strings.TrimPrefix(w.Name, "+")], ""
	case w.PetOwner != 0:
		return "Pet of " + owner(w.PetOwner), ""
	case w.HouseOwner != 0 && strings.Contains(w.Name, "'"):
		return "Property of " + owner(w.HouseOwner), ""
	case w.Behavior&wire.BehaviorCorpse != 0 && !n.creatures[of]:
		// Whose it is cannot be told, so it may be a player's.
		if !isRemains {
			kind = "Corpse"
		}
		if of = strings.TrimPrefix(of, "+"); !alias.MatchString(of) {
			of = cmp.Or(n.aliases[of], stranger)
		}
		return n.Replace(kind) + " of " + of, ""
	}
	return n.Replace(w.Name), n.Replace(w.PluralName)
}

var quoted = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"`)

// InOutput redacts a text that quotes the names of the log's objects, as findings do.
func (n *Names) InOutput(text string) string {
	return n.Replace(quoted.ReplaceAllStringFunc(text, func(spelled string) string {
		name, err := strconv.Unquote(spelled)
		if d := n.namedAfter[name]; err == nil && d != nil {
			name, _ = n.Of(d)
			return strconv.Quote(name)
		}
		return spelled
	}))
}

// Replace replaces the players' names in a text, wherever one is a whole word.
func (n *Names) Replace(text string) string {
	var replaced strings.Builder
	for inWord := false; text != ""; {
		name := ""
		if !inWord {
			name = n.leading(text)
		}
		if name != "" {
			replaced.WriteString(n.aliases[name])
			text = text[len(name):]
			continue
		}
		r, size := utf8.DecodeRuneInString(text)
		replaced.WriteRune(r)
		text, inWord = text[size:], unicode.IsLetter(r)
	}
	return replaced.String()
}

// leading returns the longest name that is the first word or words of text, or "".
func (n *Names) leading(text string) string {
	for _, length := range slices.Backward(n.lengths) {
		if length <= len(text) && startsWithWord(text, text[:length]) && n.aliases[text[:length]] != "" {
			return text[:length]
		}
	}
	return ""
}

// Mentioned reports whether a label such as "alices_corpse" holds a player's name, in whatever case.
func (n *Names) Mentioned(label string) bool {
	label = strings.ToLower(label)
	for name := range n.aliases {
		for word := range strings.FieldsSeq(name) {
			if strings.Contains(label, strings.ToLower(word)) {
				return true
			}
		}
	}
	return false
}

// startsWithWord allows the s of a plural or a genitive.
func startsWithWord(text, word string) bool {
	rest, found := strings.CutPrefix(text, word)
	next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(rest, "s"))
	return found && !unicode.IsLetter(next)
}

// Apply returns m with the names replaced.
func (n *Names) Apply(m *wire.Message) *wire.Message {
	if info, isShop := m.Body.(*wire.VendorInfo); isShop {
		if n.Replace(info.CurrencyName) == info.CurrencyName && !slices.ContainsFunc(info.Wares, n.renames) {
			return m
		}
		return m.Rewritten(func(copied *wire.Message) { n.applyToWares(copied.Body.(*wire.VendorInfo)) })
	}
	d := m.Description()
	switch {
	case d == nil && m.IsStub():
		return m.Edited(n.applyToText)
	case d == nil:
		return m
	}
	name, plural := n.Of(d)
	if name == d.Weenie.Name && plural == d.Weenie.PluralName {
		return m
	}
	return m.Rewritten(func(copied *wire.Message) {
		copied.Description().Weenie.Name, copied.Description().Weenie.PluralName = name, plural
	})
}

// applyToText serves the public text of a kind that is not modelled, such as the names of what a house costs.
func (n *Names) applyToText(v *schema.Value) (isChanged bool) {
	if v.Field.Type != schema.Text || v.Field.IsPrivate {
		return false
	}
	before := v.Text
	v.Text = n.Replace(before)
	return v.Text != before
}

func (n *Names) renames(ware wire.Ware) bool {
	if ware.Weenie == nil {
		return false
	}
	name, plural := n.Of(&wire.Description{Object: ware.Item, Weenie: *ware.Weenie})
	return name != ware.Weenie.Name || plural != ware.Weenie.PluralName
}

// applyToWares treats each ware of a VendorInfo like a description, since players sell things that are named after them.
func (n *Names) applyToWares(info *wire.VendorInfo) {
	info.CurrencyName = n.Replace(info.CurrencyName)
	for _, ware := range info.Wares {
		if w := ware.Weenie; w != nil {
			w.Name, w.PluralName = n.Of(&wire.Description{Object: ware.Item, Weenie: *w})
		}
	}
}
