package world

import (
	"slices"

	"github.com/acreplay/acreplay/internal/words"
)

// Bugs is a set of planted faults. Each is one that ACE has had and has fixed, and is one branch at the check that it lacks.
type Bugs uint32

// The bugs.
const (
	orderUnanswered Bugs = 1 << iota
	lateSave
	packSavedLate
	tradeLacksItem
	offeredItemMoves
	giftHidesRest
	wieldedGiftUnseen
	mergedStackStays
	staleCoinTotal
	attunedSplits
	splitsWhole
	negativeAmounts
	mergeRace
	doublePickup
	mergesUnlike
	foreignMove
	closedContainer
	saleOverpaid
)

// Bug is one that can be planted. Fix is the number of the pull request that fixed it in ACE.
type Bug struct {
	Name, Fault string
	Fix         int
	bug         Bugs
}

// AllBugs lists them.
var AllBugs = []Bug{
	{"order-unanswered", "a purchase that the player cannot pay for is not refused", 4317, orderUnanswered},
	{"late-save", "an item that was taken out of a pack is still saved as in it", 3570, lateSave},
	{"pack-saved-late", "what was put into a pack is not saved when the pack is dropped", 3622, packSavedLate},
	{"trade-lacks-item", "a trade completes though the pack of an offered item has gone", 3634, tradeLacksItem},
	{"offered-item-moves", "an offered item can be sold or dropped", 2536, offeredItemMoves},
	{"gift-hides-rest", "the rest of a stack vanishes from the giver's sight", 1788, giftHidesRest},
	{"wielded-gift-unseen", "the receiver is not told of a gift that was wielded", 1755, wieldedGiftUnseen},
	{"merged-stack-stays", "a stack that is merged out of a chest stays in it", 3058, mergedStackStays},
	{"stale-coin-total", "the coin total is not sent after paying with part of a stack", 3725, staleCoinTotal},
	{"attuned-splits", "part of an attuned stack can be dropped", 3231, attunedSplits},
	{"splits-whole", "a split of the whole stack doubles it", 2310, splitsWhole},
	{"negative-amounts", "a split, a merge or a gift takes a negative amount", 1918, negativeAmounts},
	{"merge-race", "a merge does not look for its source again after its animation", 1634, mergeRace},
	{"double-pickup", "two players pick one item up at once", 1634, doublePickup},
	{"merges-unlike", "stacks of different classes merge", 1634, mergesUnlike},
	{"foreign-move", "an item goes from the ground straight into a container that the player does not hold", 3810, foreignMove},
	{"closed-container", "an item goes into a chest that the player has not opened", 3914, closedContainer},
	{"sale-overpaid", "a sale multiplies the value of a stack by its size again", 1140, saleOverpaid},
}

// Plant returns the set of the named bugs.
func Plant(names ...string) (bugs Bugs, err error) {
	for _, name := range names {
		at := slices.IndexFunc(AllBugs, func(b Bug) bool { return b.Name == name })
		if at < 0 {
			return 0, words.Unknown("bug", name, BugNames())
		}
		bugs |= AllBugs[at].bug
	}
	return bugs, nil
}

// BugNames returns those of all the bugs.
func BugNames() (names []string) {
	for _, bug := range AllBugs {
		names = append(names, bug.Name)
	}
	return names
}

func (w *World) has(bug Bugs) bool { return w.Bugs&bug != 0 }
