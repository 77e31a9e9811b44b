package conform

import (
	"slices"
	"strings"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay"
	"github.com/acreplay/acreplay/sim"
)

// Inputs is the subject of the checks that give each kind of input, and compare what is sent with the core's messages (VRD-12).
const Inputs = "inputs"

// inputCheck is a short session in which an input sends each message that it can.
type inputCheck struct {
	kind  sim.InputKind
	title string
	// records follow inputStage. Each request is refused, so that the next may be made.
	records string
}

const inputStage = `{"acreplay": 1, "shrunk": true, "as_ace": true, "names": {"player": "0x50000001", "pack": "0x80000010", "ring": "0x80000011", "darts": "0x80000012", "more": "0x80000013", "kit": "0x80000014", "drudge": "0x80000020"}}
{"t": 0.1, "in": "PlayerDescription items=ring,darts,more,kit packs=pack"}
{"in": "PlayerCreate guid=player"}
{"in": "CreateObject guid=player behavior=Player cell=0xA9B40019 origin=84,7.1,94 state=Gravity item_capacity=102 stamps=instance:1"}
{"in": "CreateObject guid=pack name=Pack container=player item_capacity=24"}
{"in": "CreateObject guid=ring name=Ring container=player valid_locations=LeftFinger"}
{"in": "CreateObject guid=darts name=Dart class=316 container=player valid_locations=MissileWeapon stack=20 max_stack=100"}
{"in": "CreateObject guid=more name=Dart class=316 container=player valid_locations=MissileWeapon stack=9 max_stack=100"}
{"in": "CreateObject guid=kit name=Kit container=player"}
{"in": "CreateObject guid=drudge name=Drudge type=Creature behavior=Attackable cell=0xA9B40019 origin=84,8.3,94 heading=180 state=Gravity stamps=instance:1"}
`

var inputChecks = []inputCheck{
	{kind: sim.InputUse, title: "A double click uses or wields an item", records: `
		{"t": 1, "input": {"kind": "use", "item": "kit"}}
		{"t": 1.2, "in": "UseDone"}
		{"t": 2, "input": {"kind": "use", "item": "kit", "target": "ring"}}
		{"t": 2.2, "in": "UseDone"}
		{"t": 3, "input": {"kind": "use", "item": "ring"}}
		{"t": 3.2, "in": "InventoryServerSaveFailed item=ring"}`},
	{kind: sim.InputWield, title: "An item, or a part of a stack, is asked into its slot", records: `
		{"t": 1, "input": {"kind": "wield", "item": "ring", "location": "LeftFinger"}}
		{"t": 1.2, "in": "InventoryServerSaveFailed item=ring"}
		{"t": 2, "input": {"kind": "wield", "item": "darts", "location": "MissileWeapon", "amount": 5}}
		{"t": 2.2, "in": "InventoryServerSaveFailed item=darts"}`},
	{kind: sim.InputPut, title: "A put names its container and slot", records: `
		{"t": 1, "input": {"kind": "put", "item": "ring", "container": "pack"}}
		{"t": 1.2, "in": "InventoryServerSaveFailed item=ring"}
		{"t": 2, "input": {"kind": "put", "item": "ring", "container": "player", "slot": 2}}
		{"t": 2.2, "in": "InventoryServerSaveFailed item=ring"}`},
	{kind: sim.InputDrop, title: "A drop is asked for", records: `
		{"t": 1, "input": {"kind": "drop", "item": "ring"}}
		{"t": 1.2, "in": "InventoryServerSaveFailed item=ring"}`},
	{kind: sim.InputGive, title: "A gift names its target and amount", records: `
		{"t": 1, "input": {"kind": "give", "item": "darts", "target": "drudge"}}
		{"t": 1.2, "in": "InventoryServerSaveFailed item=darts"}
		{"t": 2, "input": {"kind": "give", "item": "darts", "target": "drudge", "amount": 3}}
		{"t": 2.2, "in": "InventoryServerSaveFailed item=darts"}`},
	{kind: sim.InputSplit, title: "A split goes to a container or to the ground", records: `
		{"t": 1, "input": {"kind": "split", "item": "darts", "container": "player", "slot": 2, "amount": 7}}
		{"t": 1.2, "in": "InventoryServerSaveFailed item=darts"}
		{"t": 2, "input": {"kind": "split", "item": "darts", "amount": 3}}
		{"t": 2.2, "in": "InventoryServerSaveFailed item=darts"}`},
	{kind: sim.InputMerge, title: "A merge names both stacks and its amount", records: `
		{"t": 1, "input": {"kind": "merge", "item": "darts", "target": "more"}}
		{"t": 1.2, "in": "InventoryServerSaveFailed item=darts"}
		{"t": 2, "input": {"kind": "merge", "item": "darts", "target": "more", "amount": 3}}
		{"t": 2.2, "in": "InventoryServerSaveFailed item=darts"}`},
	{kind: sim.InputKey, title: "Each edge of a key is reported", records: `
		{"t": 1, "input": {"kind": "key", "key": "backward", "down": true}}
		{"t": 1.4, "input": {"kind": "key", "key": "turn_left", "down": true}}
		{"t": 1.8, "input": {"kind": "key", "key": "backward"}}
		{"t": 2.2, "input": {"kind": "key", "key": "turn_left"}}`},
	{kind: sim.InputAutorun, title: "Autorun is reported as it starts and stops", records: `
		{"t": 1, "input": {"kind": "autorun"}}
		{"t": 1.4, "input": {"kind": "autorun"}}`},
	{kind: sim.InputJump, title: "A jump is sent with its extent", records: `
		{"t": 1, "input": {"kind": "jump", "down": true}}
		{"t": 1.6, "input": {"kind": "jump"}}`},
	{kind: sim.InputEmote, title: "An emote is sent as an action", records: `
		{"t": 1, "input": {"kind": "emote", "command": "Wave"}}`},
	{kind: sim.InputCombatMode, title: "A combat mode is asked for", records: `
		{"t": 1, "input": {"kind": "combat_mode"}}
		{"t": 1.2, "in": "PrivateUpdatePropertyInt key=CombatMode value=2"}
		{"t": 2, "input": {"kind": "combat_mode", "mode": "peace"}}`},
	{kind: sim.InputAttack, title: "An attack names its target, height and power, and a key cancels it", records: `
		{"t": 0.4, "input": {"kind": "combat_mode", "mode": "melee"}}
		{"t": 0.5, "in": "PrivateUpdatePropertyInt key=CombatMode value=2"}
		{"t": 0.5, "in": "UpdateMotion guid=player stance=HandCombat instance=1 stamp=1 server_control=1"}
		{"t": 1, "input": {"kind": "attack", "down": true, "target": "drudge", "height": 3}}
		{"t": 1.1, "input": {"kind": "attack"}}
		{"t": 2, "input": {"kind": "key", "key": "turn_left", "down": true}}
		{"t": 2.2, "in": "AttackDone error=0x36"}
		{"t": 2.4, "input": {"kind": "key", "key": "turn_left"}}`},
}

func (c inputCheck) name() string { return "sends-" + strings.ReplaceAll(string(c.kind), "_", "-") }

func (c inputCheck) log() (*replay.Log, error) {
	return replay.Parse(c.name(), []byte(inputStage+c.records+"\n"))
}

// needs says what a hello lacks for the check, or returns "".
func (c inputCheck) needs(hello sim.Hello) string {
	var lacks []string
	if !slices.Contains(hello.Inputs, c.kind) {
		lacks = append(lacks, `"inputs": `+string(c.kind))
	}
	if !hello.Reports.Has(sim.FieldSent) {
		lacks = append(lacks, `"reports": sent`)
	}
	if len(lacks) == 0 {
		return ""
	}
	return "hello must add " + strings.Join(lacks, "; ")
}

func (c *checking) checkInput(input inputCheck) {
	c.add(Check{Subject: Inputs, Name: input.name(), Title: input.title}, func(check *Check) ([]invariants.Finding, error) {
		if check.Skipped = input.needs(c.probe.Hello()); check.Skipped != "" {
			return nil, nil
		}
		log, err := input.log()
		if err != nil {
			return nil, err
		}
		return c.play(log)
	})
}
