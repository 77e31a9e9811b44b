package invariants_test

import (
	"flag"
	"fmt"
	"regexp"
	"strings"

	"pgregory.net/rapid"
)

// The same cases on every run, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

// soupChoices holds what each <blank> of a soup line may become. The values
// are few, so that messages collide.
var soupChoices = map[string][]string{
	"g": {"bow", "ring", "pack", "player", "rival", "bow", "ring", "pack", "none"},
	// What an UpdateObject does to the player's event numbers is not known.
	"other":    {"bow", "ring", "pack", "rival", "none"},
	"holder":   {"none", "none", "player", "pack", "rival", "bow"},
	"stamp":    {"0", "1", "2", "3", "0", "1", "32767", "32768", "32769", "65534", "65535"},
	"rare":     {"0", "0", "0", "0", "0", "0", "1", "1", "2", "32768", "65535"},
	"byte":     {"0", "1", "2", "127", "128", "129", "255"},
	"n":        {"0", "1", "2", "9"},
	"slot":     {"none", "MissileWeapon", "Shield", "LeftFinger"},
	"bool":     {"false", "true"},
	"cell":     {"0xA9B4001F", "0xA9B4001F", "0xA9B50001", "0x1010001F"},
	"pose":     {"cell=<cell> origin=<n>,7,94"},
	"place":    {"", "", "<pose>", "<pose>", "parent=<g>:LeftHand", "<pose> parent=<g>:LeftHand"},
	"children": {"", "", "", "children=<g>:LeftHand", "children=<g>:LeftHand,<g>:RightHand"},
	"motion":   {"", "forward=RunForward autonomous=<bool>"},
	"list":     {"", "items=<g>", "items=<g>,<g>", "items=<g> packs=<g>", "packs=<g>"},
	"worn":     {"", "equipment=<g>:<slot>:0", "equipment=<g>:<slot>:0,<g>:<slot>:0"},
	"envelope": {"", "", "", "", "", "", "to=none seq=1", "bare=true", "seq=<n>", "to=<g> seq=<n>"},
	"int":      {"key=10 value=<slot>", "key=12 value=<n>", "key=6 value=<n>", "key=11 value=<n>"},
	"iid":      {"key=2 value=<holder>", "key=3 value=<holder>"},
	"stamps": {"", "instance=<rare>", "stamps=position:<stamp>,instance:<rare>",
		"stamps=position:<stamp>,movement:<stamp>,state:<stamp>,vector:<stamp>,teleport:<rare>,server_control:<rare>,force_position:<rare>,objdesc:<stamp>,instance:<rare>"},
	"item": {"", "container=<holder>", "wielder=<holder> location=<slot>", "container=<holder> item_capacity=<n>",
		"container=<holder> wielder=<holder> location=<slot> stack=<n> max_stack=<n> valid_locations=<slot>"},
	"description": {"<item> <place> <children> <motion> <stamps> state=<n> appearance=<n> velocity=<n>,0,0"},
	"gate":        {"guid=<g> instance=<rare> stamp=<stamp>"},
}

var soupMessages = []string{
	"CreateObject guid=<g> <description>", "CreateObject guid=<g> <description>", "CreateObject guid=<g> <description>", "CreateObject guid=<g> <item> <place>",
	"UpdateObject guid=<other> <description>", "DeleteObject guid=<g> instance=<rare>", "PlayerCreate guid=<g>",
	"ParentEvent parent=<g> child=<g> location=LeftHand instance=<rare> stamp=<stamp>",
	"PickupEvent <gate>", "SetState <gate> state=<n>", "ObjDescEvent <gate> appearance=<n>", "VectorUpdate <gate> velocity=<n>,1,0",
	"UpdatePosition <gate> <pose> velocity=<n>,2,0 teleport=<rare> force_position=<rare>",
	"UpdateMotion <gate> <motion> server_control=<rare>",
	"PositionAndMovement <gate> <pose> teleport=<rare> force_position=<rare> movement_stamp=<stamp> server_control=<rare>",
	"PlayerTeleport stamp=<rare>", "Sound guid=<g>",
	"InventoryRemoveObject item=<g>", "SetStackSize item=<g> stack=<n> stamp=<byte>",
	"PublicUpdatePropertyInt guid=<g> <int> stamp=<byte>", "PrivateUpdatePropertyInt <int> stamp=<byte>",
	"PublicUpdatePropertyInstanceId guid=<g> <iid> stamp=<byte>", "PrivateUpdatePropertyInstanceId <iid> stamp=<byte>",
	"PlayerDescription <list> <worn> <envelope>", "ViewContents container=<g> <list> <envelope>",
	"PutObjInContainer item=<g> container=<holder> slot=<n> <envelope>", "WieldObject item=<g> location=<slot> <envelope>",
	"PutObjectIn3D item=<g> <envelope>", "CloseGroundContainer container=<g> <envelope>",
	"InventoryServerSaveFailed item=<g> <envelope>", "UseDone <envelope>",
	"out GetAndWieldItem item=<g> location=<slot>", "out PutItemInContainer item=<g> container=<holder>",
	"out DropItem item=<g>", "out StackableSplitToWield item=<g> location=<slot>", "out Use item=<g>",
	"wait 1s", "wait 13s", "wait 24.92s", "wait 26s",
}

var soupInputs = []string{
	`input {"kind": "use", "item": "<known>"}`, `input {"kind": "wield", "item": "<known>", "amount": <n>}`,
	`input {"kind": "put", "item": "<known>", "container": "<known>"}`, `input {"kind": "drop", "item": "<known>"}`,
	`input {"kind": "merge", "item": "<known>", "target": "<known>"}`,
}

var blank = regexp.MustCompile(`<\w+>`)

func fillBlanks(t *rapid.T, line string) string {
	return blank.ReplaceAllStringFunc(line, func(name string) string {
		choices := soupChoices[strings.Trim(name, "<>")]
		if name == "<known>" {
			choices = []string{"bow", "ring", "pack", "player"}
		}
		return fillBlanks(t, rapid.SampledFrom(choices).Draw(t, name))
	})
}

// soup makes a script of any messages in any order, with the extra lines among them.
func soup(extra ...string) *rapid.Generator[string] {
	templates := append(append([]string{}, soupMessages...), extra...)
	line := rapid.Custom(func(t *rapid.T) string {
		// Rapid favours small numbers; the remainder evens that out.
		at := rapid.IntRange(0, 1<<16).Draw(t, "kind") % (len(templates) + 1)
		if at == len(templates) && rapid.IntRange(0, 3).Draw(t, "ends") == 3 {
			return "PlayerCreate guid=player\nCharacterLogOff" + login
		}
		text := fillBlanks(t, templates[at%len(templates)])
		if rapid.IntRange(0, 3).Draw(t, "same frame") == 3 {
			return "+" + text
		}
		return text
	})
	// Several short slices shrink as well as one, and make a longer log.
	lines := rapid.Map(rapid.SliceOf(line), func(lines []string) string { return strings.Join(lines, "\n") })
	return rapid.Custom(func(t *rapid.T) string {
		text := login
		if rapid.IntRange(0, 3).Draw(t, "late login") == 3 {
			text = fmt.Sprintf("%s\nPlayerCreate guid=player\n%s\n%s", lines.Draw(t, "early"), lines.Draw(t, "unborn"), login)
		}
		for range 5 {
			text += lines.Draw(t, "lines") + "\n"
		}
		return text
	})
}
