package script

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/acreplay/acreplay/internal/words"
)

// Role names a thing by the part that it plays, and so is the same in every episode and on every server.
//
// "a.ring" is the ring that bot a was stocked with, wherever it is by now. "new.darts.2" is the second stack
// of darts that came into being during the episode, and "vendor.darts" is the vendor's own ware.
type Role string

// The roles of things that are no items. Nothing has a guid that no object has.
const (
	BotA      Role = "a"
	BotB      Role = "b"
	TheChest  Role = "chest"
	TheCorpse Role = "corpse"
	TheVendor Role = "vendor"
	Nothing   Role = "nothing"
)

// Bots holds the roles of a group's two bots.
var Bots = [2]Role{BotA, BotB}

// Stocked is an item with which each episode starts.
type Stocked struct {
	Name string
	Kind Kind
	// Size is that of bot a's. Bot b's has one more, so that no two changes look alike by chance.
	Size int
	// IsPacked puts it into the bot's first pack, and IsWielded into its slot.
	IsPacked, IsWielded bool
}

// BotStock is what each bot has, and GroundStock what lies before them.
var (
	BotStock = []Stocked{
		{Name: "pack", Kind: Pack}, {Name: "pack2", Kind: Pack},
		{Name: "darts", Kind: Darts, Size: 20}, {Name: "darts2", Kind: Darts, Size: 7, IsPacked: true},
		{Name: "scarabs", Kind: Scarabs, Size: 30}, {Name: "scarabs2", Kind: Scarabs, Size: 12},
		{Name: "arrows", Kind: Arrows, Size: 50, IsWielded: true}, {Name: "arrows2", Kind: Arrows, Size: 16},
		{Name: "attuned", Kind: Attuned, Size: 10}, {Name: "coins", Kind: Coins, Size: 600},
		{Name: "ring", Kind: Ring, IsPacked: true}, {Name: "sword", Kind: Sword},
	}
	GroundStock = []Stocked{
		{Name: "darts", Kind: Darts, Size: 9}, {Name: "scarabs", Kind: Scarabs, Size: 5}, {Name: "arrows", Kind: Arrows, Size: 14},
		{Name: "coins", Kind: Coins, Size: 44}, {Name: "ring", Kind: Ring}, {Name: "pack", Kind: Pack},
	}
)

// Ground is the owner in the roles of GroundStock.
const Ground Role = "ground"

// Of returns the role of something that r starts with.
func (r Role) Of(name string) Role { return r + "." + Role(name) }

// New returns the role of the nth new stack of a kind, from 1.
func New(kind Kind, n int) Role { return Role(fmt.Sprintf("new.%s.%d", kind, n)) }

// Kind returns that of an item or a ware, and else "".
func (r Role) Kind() Kind {
	_, name, _ := strings.Cut(string(r), ".")
	return Kind(strings.TrimRight(name, ".0123456789"))
}

// IsWare reports whether it is one of the vendor's own wares.
func (r Role) IsWare() bool { return strings.HasPrefix(string(r), string(TheVendor)+".") }

// fixedRoles lists all but those of new stacks.
var fixedRoles = func() []string {
	roles := []string{string(BotA), string(BotB), string(TheChest), string(TheCorpse), string(TheVendor), string(Nothing)}
	for _, item := range BotStock {
		roles = append(roles, string(BotA.Of(item.Name)), string(BotB.Of(item.Name)))
	}
	for _, item := range GroundStock {
		roles = append(roles, string(Ground.Of(item.Name)))
	}
	for _, kind := range ItemKinds {
		roles = append(roles, string(TheVendor.Of(string(kind))), string(New(kind, 1)))
	}
	return roles
}()

func parseRole(word string) (Role, error) {
	r := Role(word)
	n, _ := strconv.Atoi(word[strings.LastIndex(word, ".")+1:])
	if slices.Contains(fixedRoles, word) || n > 0 && r == New(r.Kind(), n) && slices.Contains(ItemKinds, r.Kind()) {
		return r, nil
	}
	return "", fmt.Errorf("%.40q is no role%s", word, words.Suggest(word, fixedRoles))
}

// Amount is a whole number, or a word that stands for a share of a stack as it is when the request is sent.
type Amount string

// The words.
const (
	All       Amount = "all"
	Half      Amount = "half"
	AllButOne Amount = "all-but-one"
	OneMore   Amount = "one-more"
)

// Of returns the number that the amount is for a stack of some size.
func (a Amount) Of(size int64) int32 {
	switch a {
	case All:
		return int32(size)
	case Half:
		return int32(max(size/2, 1))
	case AllButOne:
		return int32(size - 1)
	case OneMore:
		return int32(size + 1)
	}
	n, _ := strconv.ParseInt(string(a), 10, 32) // parseAmount has checked it
	return int32(n)
}

func parseAmount(word string) (Amount, error) {
	if _, err := strconv.ParseInt(word, 10, 32); err != nil && !slices.Contains([]Amount{All, Half, AllButOne, OneMore}, Amount(word)) {
		return "", fmt.Errorf("%.40q is no amount: want all, half, all-but-one, one-more or a whole number of 32 bits", word)
	}
	return Amount(word), nil
}
