package world

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/sim/wire"
)

// stage is a server whose player is alone and has nothing, with ways to set a scene.
type stage struct{ *Session }

func newStage(seed uint64, c Config) stage {
	s := stage{new(World).Restart(rand.New(rand.NewPCG(seed, 0)), c)}
	s.things, s.outbox, s.player.items, s.player.packs = s.things[:1], nil, nil, nil
	return s
}

func (s stage) fresh(class *wire.WeenieDesc) *thing {
	t := s.make(class)
	if class.MaxStack > 1 {
		t.stack = 5
	}
	return t
}

func single(t *thing) *thing {
	t.stack = 1
	return t
}

func (s stage) lying(class *wire.WeenieDesc) *thing {
	t := s.fresh(class)
	t.position = s.home
	return t
}

func (s stage) within(container *thing, class *wire.WeenieDesc) *thing {
	t := s.fresh(class)
	t.moveTo(container, 0)
	return t
}

func (s stage) held(by *thing, class *wire.WeenieDesc) *thing {
	t := s.fresh(class)
	t.wieldBy(by, s.slotFor(t))
	return t
}

func (s stage) carried(class *wire.WeenieDesc) *thing { return s.within(s.player, class) }

func (s stage) full() *thing {
	t := s.carried(&pack)
	t.room = 0
	return t
}

func (s stage) opened() *thing {
	s.open = s.lying(&chest)
	return s.open
}

// armed gives the player a bow, and returns the arrows that are nocked.
func (s stage) armed() *thing {
	s.held(s.player, &bow)
	ammo := s.held(s.player, &arrow)
	ammo.parent = s.player
	return ammo
}

func (s stage) ask(body wire.Body) { s.Receive(wire.NewAction(1, body), 0) }
func (s stage) put(t, into *thing) {
	s.ask(&wire.PutItemInContainer{Item: t.guid, Container: into.guid})
}
func (s stage) drops(t *thing) { s.ask(&wire.DropItem{Item: t.guid}) }
func (s stage) uses(t *thing)  { s.ask(&wire.Use{Item: t.guid}) }

func (s stage) wields(t *thing, at wire.EquipMask) {
	s.ask(&wire.GetAndWieldItem{Item: t.guid, Location: at})
}

func (s stage) splits(t *thing) {
	s.ask(&wire.StackableSplitToContainer{Item: t.guid, Container: s.player.guid, Amount: 1})
}

func (s stage) splitsToWield() {
	s.ask(&wire.StackableSplitToWield{Item: s.carried(&arrow).guid, Location: wire.Ammunition, Amount: 1})
}

func (s stage) merges(t *thing, into *wire.WeenieDesc, amount int32) {
	s.ask(&wire.StackableMerge{Item: t.guid, Target: s.carried(into).guid, Amount: amount})
}

func (s stage) gives(t *thing, to *wire.WeenieDesc, amount int32) {
	s.ask(&wire.GiveObjectRequest{Item: t.guid, Target: s.lying(to).guid, Amount: amount})
}

func (s stage) attacks(mode wire.CombatMode) {
	s.mode = mode
	s.ask(&wire.Attack{Target: s.lying(&drudge).guid, Missile: mode == wire.ModeMissile})
}

func (s stage) words() string {
	var messages []*wire.Message
	for _, sent := range s.outbox {
		messages = append(messages, sent.Message)
	}
	return Words(messages)
}

var shortNames = map[string]string{
	"CreateObject": "Create", "UpdateObject": "Update", "DeleteObject": "Delete", "UpdatePosition": "Position", "SetState": "State",
	"ObjDescEvent": "ObjDesc", "ParentEvent": "Parent", "PickupEvent": "Pickup", "PlayerTeleport": "Teleport", "SetStackSize": "Stack",
	"PutObjInContainer": "Contain", "WieldObject": "Wield", "PutObjectIn3D": "In3D", "ViewContents": "View", "CloseGroundContainer": "Close",
	"InventoryRemoveObject": "Remove", "CommenceAttack": "Commence", "AttackerNotification": "Hit", "UpdateHealth": "Health",
	"EvasionAttackerNotification": "Evaded",
}

// Words gives each message a short name, followed by a space.
func Words(messages []*wire.Message) string {
	var b strings.Builder
	for _, m := range messages {
		b.WriteString(word(m) + " ")
	}
	return b.String()
}

func word(m *wire.Message) string {
	zero := map[bool]string{true: "=0"}
	switch body := m.Body.(type) {
	case *wire.ServerMessage:
		return "Line"
	case *wire.Stub:
		return map[uint32]string{0xF750: "Sound", 0xF755: "Script", 0x02EB: "Text", 0x0029: "Title", 0x0021: "Friends", 0x02B4: "SalvageResult"}[m.Code]
	case *wire.PropertyGUID:
		return map[uint32]string{2: "Container", 3: "Wielder"}[body.Key] + zero[body.Value == 0]
	case *wire.PropertyInt:
		return map[uint32]string{5: "Burden", 10: "Location", 20: "Coins", 40: "Mode", 134: "Int134"}[body.Key] + zero[body.Key == 10 && body.Value == 0]
	case *wire.UpdateMotion:
		return map[wire.MovementType]string{0: "Motion", 6: "Walk", 7: "Walk", 8: "Turn", 9: "Turn"}[body.Body.Type]
	case *wire.InventoryServerSaveFailed:
		return fmt.Sprintf("Fail:%x", body.Error)
	case *wire.WeenieError:
		return fmt.Sprintf("Error:%x", body.Error)
	case *wire.AttackDone:
		return fmt.Sprintf("AttackDone:%x", body.Error)
	}
	if short, ok := shortNames[m.Name()]; ok {
		return short
	}
	return m.Name()
}

func TestOperationsSendTheirMessagesInOrder(t *testing.T) {
	for _, op := range Operations {
		t.Run(op.Name, func(t *testing.T) {
			for seed := range uint64(8) {
				s := newStage(seed, Config{Retail: op.retail})
				op.do(s)
				require.Regexp(t, "^"+op.Pattern+"$", s.words())
			}
		})
	}
}

func TestLoginDescribesThePlayerBeforeItsThings(t *testing.T) {
	for seed := range uint64(50) {
		s := stage{new(World).Restart(rand.New(rand.NewPCG(seed, 0)), Config{})}
		assert.Regexp(t, "^PlayerDescription Title Friends PlayerCreate Create (Create |View |Turn )+State $", s.words())
		assert.EqualValues(t, 1, s.outbox[0].Sequence)
	}
}

func TestLeavingViewAndAnEarlyReturnSendNothing(t *testing.T) {
	s := newStage(1, Config{})
	q := s.lying(&drudge)
	s.Happen(Absence, 0)
	require.False(t, s.visible(q))
	s.Happen(OthersMove, 0)
	assert.True(t, s.visible(q))
	assert.Empty(t, s.words())
}

func TestARequestedSlotIsEchoedUnchecked(t *testing.T) {
	s := newStage(1, Config{})
	s.ask(&wire.PutItemInContainer{Item: s.carried(&sword).guid, Container: s.player.guid, Slot: 1})
	assert.EqualValues(t, 1, s.outbox[1].Body.(*wire.PutObjInContainer).Slot)
}

func TestWithACEOnlyPlayersComeBackAsANewInstance(t *testing.T) {
	for _, c := range []struct {
		retail  bool
		class   *wire.WeenieDesc
		returns bool
	}{{false, &adventurer, true}, {false, &drudge, false}, {true, &drudge, true}} {
		s := newStage(1, Config{Retail: c.retail})
		q := s.lying(c.class)
		before := q.instance()
		s.die(q)
		assert.Equal(t, c.returns, s.comeBack(), c.class.Name)
		assert.Equal(t, c.returns, q.instance() == before+1, c.class.Name)
	}
}

func TestWhatThePlayerRunsAwayFromIsNotJudged(t *testing.T) {
	s := newStage(1, Config{})
	s.create(s.lying(&drudge))
	require.Len(t, s.Truth(), 2)
	far := s.home
	far.Cell += 1 << 24
	s.ask(&wire.AutonomousPosition{Position: far})
	assert.Len(t, s.Truth(), 1)
}

func TestAPutIntoAFullPackLeavesTheItemInTheMainPackUnsaid(t *testing.T) {
	s := newStage(1, Config{})
	item := s.within(s.carried(&pack), &sword)
	s.put(item, s.full())
	assert.Equal(t, "Text Fail:0 ", s.words())
	assert.Same(t, s.player, item.container)
	assert.Nil(t, s.Truth(), "no client can know")
	assert.Equal(t, item.guid, s.Tidying().Item)
}

func TestAGiftGoesToASidePackOnlyIfTheMainPackIsFull(t *testing.T) {
	for room, inMain := range []bool{false, true} {
		s := newStage(1, Config{})
		side, gift := s.carried(&pack), s.within(s.lying(&adventurer), &sword)
		s.player.room = room
		s.Happen(Gift, 0)
		assert.Equal(t, inMain, gift.container == s.player)
		assert.Equal(t, !inMain, gift.container == side)
	}
}

func TestClothingTakesAllItsSlotsWhicheverIsAskedFor(t *testing.T) {
	s := newStage(1, Config{})
	shirt := s.carried(&wire.WeenieDesc{ValidLocations: 0x1E, Priority: 0x78})
	s.wields(shirt, 0x4)
	assert.EqualValues(t, 0x1E, s.outbox[3].Body.(*wire.WieldObject).Location)
}

func TestUnwieldingNockedArrowsGoesToPeace(t *testing.T) {
	s := newStage(1, Config{})
	s.mode = wire.ModeMissile
	s.put(s.armed(), s.player)
	assert.False(t, s.Fighting())
}

func TestThePlayerWalksToTheContainerAndNeverToItself(t *testing.T) {
	walks := 0
	for seed := range uint64(20) {
		s := newStage(seed, Config{})
		open := s.opened()
		s.put(s.carried(&sword), open)
		if walk, ok := s.outbox[0].Body.(*wire.UpdateMotion); ok {
			walks++
			assert.Equal(t, open.guid, walk.Body.Target)
		}
	}
	assert.Positive(t, walks)
}

func TestDescriptionsAreShapedAsACEWritesThem(t *testing.T) {
	s := newStage(1, Config{})
	held := s.describe(s.held(s.player, &sword)).Physics
	assert.Equal(t, s.player.position, held.Position)
	assert.EqualValues(t, 0x02, held.Setup>>24)

	s.Restart(rand.New(rand.NewPCG(1, 0)), Config{Learned: true})
	assert.EqualValues(t, 0x460, s.outbox[0].Body.(*wire.PlayerDescription).Options.Flags)
	assert.Greater(t, s.outbox[0].Len(), 448)
}
