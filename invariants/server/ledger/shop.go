package ledger

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/acreplay/acreplay/invariants/gap"
	"github.com/acreplay/acreplay/invariants/server/holdings"
	"github.com/acreplay/acreplay/sim/wire"
)

// The types of item that a vendor treats specially.
const (
	typeService   = 0x100000
	typeTradeNote = 0x40000
)

// maxVendors bounds those that are remembered.
const maxVendors = 1000

// shops is what is known of vendors and of coins.
type shops struct {
	// vendors holds each one's last list, or nil if it has shown none.
	vendors map[wire.GUID]*list
	// stated is the coin total that the server last stated, if hasStated.
	hasStated bool
	stated    int64
	// coins is how many the player's described stacks hold.
	coins int64
}

type list struct {
	*wire.VendorInfo
	at time.Duration
}

// order is the part of a Request that a purchase or a sale needs.
type order struct {
	wares []wire.Ware
	// list is the vendor's last before it, or nil.
	list *list
	// short is the class of a ware of which less has come than was ordered, or 0.
	short uint32
	// statedChange is how the coin total changed with it, and statedTotal to what, if hasStatedChange.
	statedChange, statedTotal int64
	hasStatedChange           bool
	// hasUnseenCoins says that the total stated with a purchase is more than the described stacks hold.
	hasUnseenCoins bool
}

func (s *shops) isVendor(g wire.GUID) bool {
	_, is := s.vendors[g]
	return is
}

func (s *shops) noteVendor(g wire.GUID, its *list) {
	if s.vendors == nil || len(s.vendors) == maxVendors && !s.isVendor(g) {
		s.vendors = map[wire.GUID]*list{}
	}
	s.vendors[g] = its
}

func (l *Ledger) openOrder(r *Request, kind Kind, wares []wire.Ware) {
	r.Kind, r.With, r.wares, r.list, r.stacks = kind, r.Subject, wares, l.vendors[r.Subject], nil
	r.classes = []uint32{r.currency()}
	for _, w := range wares {
		r.stacks = append(r.stacks, w.Item)
		if listed := r.listed(w.Item); listed != nil && kind == Buy {
			r.classes = append(r.classes, listed.Weenie.Class)
		}
	}
}

// currency returns the class in which the order is paid. Every vendor pays in coins.
func (r *Request) currency() uint32 {
	if r.Kind == Buy && r.list != nil && r.list.Currency != 0 {
		return r.list.Currency
	}
	return holdings.CoinClass
}

func (r *Request) listed(g wire.GUID) *wire.Ware {
	if r.list != nil {
		if at := slices.IndexFunc(r.list.Wares, func(w wire.Ware) bool { return w.Item == g && w.Weenie != nil }); at >= 0 {
			return &r.list.Wares[at]
		}
	}
	return nil
}

// isPayment reports whether a posting could be money that changes hands for the order.
func (r *Request) isPayment(p *Posting) bool {
	isAnyCurrency := r.Kind == Buy && r.list == nil && !r.isRefused
	if p.IsOutside || p.isWithin() || p.isPlaced || p.Item.Class != r.currency() && p.Item.Described && !isAnyCurrency {
		return false
	}
	if r.Kind == Buy {
		return p.Units <= 0
	}
	return !p.IsWhole && p.Units >= 0 && (p.Item.Described || !r.isRefused)
}

func (l *Ledger) hearVendor(e wire.Entry) {
	if info, isWhole := e.Body.(*wire.VendorInfo); isWhole {
		l.noteVendor(info.Vendor, &list{info, l.now})
	}
	l.downgradeUse(e.Subject)
	if r := l.first(func(r *Request) bool {
		return r.isOrder() && !r.isHeard && (e.Subject == 0 || r.With == 0 || e.Subject == r.With)
	}); r != nil {
		// A use of the vendor that was sent just before has the first list and the first UseDone.
		if look := l.first(func(look *Request) bool {
			return look.Kind == Look && look.Subject == e.Subject && !look.isDone && look.list == nil && look.Sequence < r.Sequence && r.At-look.At <= oneTick
		}); look != nil {
			look.list = l.vendors[e.Subject]
		} else {
			l.answer(r)
		}
		r.isHeard = true
		// The answer's own list has the rates, if the recording began after the last one.
		if r.list == nil {
			r.list = l.vendors[r.With]
		}
	}
}

// hearCoinTotal notes the server's own count, which stands for coins that were never described (LED-4).
func (l *Ledger) hearCoinTotal(e wire.Entry, total int64) {
	isUnderWay := func(r *Request) bool { return !r.isAnswered || l.now-r.answeredAt <= holdings.SameTick }
	r := cmp.Or(l.first(func(r *Request) bool { return r.isOrder() && !r.isDone }), l.last(func(r *Request) bool { return r.isOrder() && isUnderWay(r) }))
	mayMoveCoins := func(other *Request) bool {
		isOfCoins := len(other.classes) == 0 || slices.Contains(other.classes, 0) || slices.Contains(other.classes, holdings.CoinClass)
		return other.Kind <= Give && !other.isRefused && isUnderWay(other) && isOfCoins
	}
	if r != nil && l.hasStated && l.first(mayMoveCoins) == nil {
		r.statedChange, r.statedTotal, r.hasStatedChange = r.statedChange+total-l.stated, total, true
	}
	if r != nil && r.Kind == Buy && total > l.coins {
		r.hasUnseenCoins = true
	}
	l.stated, l.hasStated = total, true
	p := l.newPosting(e, &holdings.Item{})
	p.Stated = &total
	l.recent = append(l.recent, p)
}

// bill claims the wares of a purchase, and expects their price (SND-6, SND-7).
func (l *Ledger) bill(r *Request) {
	if r.isUnreadOrder() {
		r.lack = gap.Payload
		return
	}
	var price amounts
	for _, w := range r.wares {
		price = price.plus(l.claimWare(r, w))
	}
	if r.list == nil {
		if !r.isRefused && (len(r.postings) > 0 || r.statedChange != 0) {
			r.lack = gap.VendorList
		}
		return
	}
	r.Amount = price.hull().high
	r.expect(r.currency(), price.negated())
}

// claimWare takes what has come of one ware, up to the amount ordered, and returns its price.
func (l *Ledger) claimWare(r *Request, ordered wire.Ware) amounts {
	isArrival := func(p *Posting) bool {
		return p.IsWhole && p.Units > 0 && !p.IsOutside && !p.isWithin() && l.comesWith(r, p)
	}
	listed := r.listed(ordered.Item)
	// What a player has sold keeps its guid, and is bought whole.
	if same := l.nearest(r, func(p *Posting) bool {
		isGift := p.IsAnnounced && len(r.postings) == 0 // ACE grants an order for what another player has just bought, and takes nothing
		return isArrival(p) && p.Item.GUID == ordered.Item && (p.isOrdered && !isGift || !p.IsAnnounced && !l.isAwaited(p))
	}); same != nil {
		r.claim(same)
		value, size := same.Item.Value, same.Units
		// Another player may have bought it and sold part of it back, since the list was sent.
		if listed != nil && (size == int64(listed.Weenie.Stack) || value*int64(listed.Weenie.Stack) != size*int64(listed.Weenie.Value)) {
			value, size = int64(listed.Weenie.Value), int64(max(listed.Weenie.Stack, 1))
		}
		r.expect(same.Item.Class, exactly(size))
		return r.asked(same.Item.Type, float64(value))
	}
	if listed == nil || ordered.Amount <= 0 {
		return nil
	}
	w := listed.Weenie
	priceOf := func(units int64) amounts {
		return r.asked(w.ItemType, float64(w.Value)*float64(units)/float64(max(w.Stack, 1)))
	}
	if w.ItemType&typeService != 0 {
		return priceOf(int64(ordered.Amount)).or(exactly(0))
	}
	var byStack amounts
	wanted, came := int64(ordered.Amount), int64(0)
	for came < wanted {
		isWare := func(p *Posting) bool {
			isGift := p.IsAnnounced && p.Item.GUID == ordered.Item
			return isArrival(p) && p.isNew && !isGift && (p.Item.Class == w.Class || !p.Item.Described)
		}
		size := min(wanted-came, int64(max(w.MaxStack, 1)))
		p := l.nearest(r, func(p *Posting) bool { return isWare(p) && p.Units == size })
		if p == nil {
			p = l.nearest(r, func(p *Posting) bool {
				return isWare(p) && !r.isRefused && !l.isExactWare(p) && (listed.Amount == wire.Unlimited || !p.IsAnnounced)
			})
		}
		if p == nil {
			break
		}
		r.claim(p)
		units := min(p.Units, wanted-came)
		came, byStack = came+units, byStack.plus(priceOf(units))
	}
	if came < wanted && !r.isRefused {
		r.short = w.Class
	}
	if came == 0 {
		return nil
	}
	r.expect(w.Class, exactly(came))
	// ACE rounds each stack's price, and the retail client shows the price of all together.
	return byStack.or(priceOf(came))
}

// comesWith reports whether an arrival can be an order's. After a refusal it must come at once, and be nothing else's.
func (l *Ledger) comesWith(r *Request, p *Posting) bool {
	return r.isAnswered && !r.isRefused || r.isNearAnswer(p, holdings.SameTick) && !p.IsAnnounced && !l.isAwaited(p)
}

// isExactWare reports whether a new stack is just what another request waits for.
func (l *Ledger) isExactWare(p *Posting) bool {
	return l.first(func(r *Request) bool {
		if r.At > p.At {
			return false
		}
		return r.Kind == Split && r.couldMake(p) && p.Units == r.Amount || r.Kind == Buy && slices.ContainsFunc(r.wares, func(w wire.Ware) bool {
			listed := r.listed(w.Item)
			return listed != nil && listed.Weenie.Class == p.Item.Class && int64(w.Amount) == p.Units
		})
	}) != nil
}

// pay expects the price of each stack that has gone to the vendor, and claims the new coins (SND-7).
func (l *Ledger) pay(r *Request) {
	var price amounts
	for _, p := range r.postings {
		if p.Units >= 0 || p.Cause != r || !r.Names(p.Item.GUID) || p.isPlaced && p.Other != r.With || r.isRefused && r.list == nil {
			continue
		}
		r.expect(p.Item.Class, exactly(p.Units))
		switch {
		case r.list == nil:
			r.lack = gap.VendorList
		case !p.Item.Described:
			r.lack = gap.Description
		default:
			price = price.plus(r.paid(p))
		}
	}
	r.Amount = price.hull().high
	r.expect(holdings.CoinClass, price)
	for {
		got := r.total(holdings.CoinClass)
		isCoins := func(p *Posting) bool {
			return p.isNew && !p.IsOutside && (p.Item.Class == holdings.CoinClass || !p.Item.Described) && l.comesWith(r, p)
		}
		if price.has(got) && r.lack == 0 || got > r.Amount && r.lack == 0 {
			return
		}
		p := cmp.Or(
			l.nearest(r, func(p *Posting) bool { return isCoins(p) && price.has(got+p.Units) }),
			l.nearest(r, func(p *Posting) bool { return isCoins(p) && p.Units == int64(p.Item.MaxStack) }),
			l.nearest(r, func(p *Posting) bool { return isCoins(p) && !l.isExactWare(p) && r.isNearAnswer(p, Settling) }),
		)
		if p == nil {
			return
		}
		r.claim(p)
	}
}

func (l *Ledger) tellDeal(r *Request) {
	for class, change := range r.expected {
		l.Clerk.Deal(class, change.hull().low, change.hull().high)
	}
}

// The rates at which every vendor deals in trade notes.
const noteSellRate, noteBuyRate = 1.15, 1

// asked returns what the vendor asks for a stack of some value.
func (r *Request) asked(itemType uint32, value float64) amounts {
	if r.list == nil {
		return nil
	}
	round := func(x float64) float64 { return math.Ceil(x - 0.1) }
	price := rounded(round, r.list.SellRate, math.Floor(value), math.Ceil(value))
	if itemType&typeTradeNote != 0 {
		return price.or(rounded(round, noteSellRate, value, value))
	}
	return price
}

// paid returns what the vendor pays for what has left the player.
func (r *Request) paid(p *Posting) amounts {
	round := func(x float64) float64 { return math.Floor(x + 0.1) }
	least := float64(p.value)
	if p.Item.ValueIncludesContents {
		least = 0 // nothing tells the client when a pack's value changes
	}
	price := rounded(round, r.list.BuyRate, least, float64(p.value))
	if p.Item.Type&typeTradeNote != 0 {
		return price.or(rounded(round, noteBuyRate, least, float64(p.value)))
	}
	return price
}

// rounded returns the price for a value between two bounds. That is one number, unless the precision of the product decides it.
func rounded(round func(float64) float64, rate float32, least, most float64) amounts {
	const precision, highest = 2e-7, 1e15
	price := func(value float64) int64 {
		if x := round(float64(rate) * value); x > 1 {
			return int64(min(x, highest))
		}
		return 1
	}
	return between(price(least*(1-precision)), price(most*(1+precision)))
}

// StatedCoins returns how the server's own coin total changed with an order, and to what, if it said so.
func (r *Request) StatedCoins() (change, total int64, isStated bool) {
	return r.statedChange, r.statedTotal, r.hasStatedChange
}
