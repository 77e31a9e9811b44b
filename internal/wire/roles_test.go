package wire_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/internal/wire"
)

// A message needs a role in several packages, each of which keeps its own switch, since a check must
// not share the logic that it judges. A switch that lacks a message falls to its default in silence,
// so this test reads the switches, and asks for a decision on every modelled message in each.

// place is some functions that give messages a role.
type place struct {
	// file is relative to the module. functions are those in it that name messages; nil is all.
	file      string
	functions []string
	// role says what has to be decided.
	role string
	// concerns tells the messages that get there at all.
	concerns func(*wire.Message) bool
	// none lists those that rightly fall to the default.
	none []string
}

func inbound(m *wire.Message) bool  { return m.Dir == wire.In }
func outbound(m *wire.Message) bool { return m.Dir == wire.Out }

// The groups of messages that most places have no role for.
var (
	lobby   = []string{"CharacterList", "CharacterError"}
	endings = []string{"LogOff", "ServerReady"}
	notices = []string{
		"UseDone", "WeenieError", "WeenieErrorWithString", "AttackDone", "CommenceAttack", "UpdateHealth", "AttackerNotification",
		"DefenderNotification", "EvasionAttackerNotification", "EvasionDefenderNotification", "VictimNotification", "KillerNotification", "PlayerKilled",
	}
	// tradeNotices change only the offers, which no rule on a client compares.
	tradeNotices = []string{"RegisterTrade", "CloseTrade", "RemoveFromTrade", "TradeFailure", "ClearTradeAcceptance", "TradeNotice"}
	bargaining   = []string{"OpenTradeNegotiations", "AcceptOffer", "TradeCommand"}
	exchanging   = []string{"Buy", "Sell", "OfferItem", "CreateTinkeringTool"}
	steering     = []string{"MoveToState", "AutonomousPosition", "Jump"}
	fighting     = []string{"Attack", "CancelAttack", "ChangeCombatMode"}
	entering     = []string{"EnterWorldRequest", "EnterWorld", "LogOffRequest", "LoginComplete"}
)

var places = []place{
	{"sim/internal/world", nil, "what the core does with it",
		func(m *wire.Message) bool { return inbound(m) && m.Description() == nil }, slices.Concat(lobby, notices)},
	{"internal/wire/named.go", []string{"IsRequest"}, "whether it leaves a request outstanding",
		outbound, slices.Concat(steering, fighting, entering, bargaining, exchanging, []string{"ForceObjectDescSend", "StackableSplitToWield", "Use", "UseWithTarget", "NoLongerViewingContents"})},
	{"invariants/internal/ledger/world.go", []string{"handleWorld"}, "what it lets a client change",
		func(m *wire.Message) bool { return m.Class == wire.ClassWorld }, []string{"PlayerTeleport"}},
	{"invariants/internal/ledger/ui.go", []string{"handleUI"}, "what it lets a client change",
		func(m *wire.Message) bool { return inbound(m) && m.Class != wire.ClassWorld }, slices.Concat(lobby, notices, tradeNotices, []string{"AddToTrade"})},
	{"fuzz/internal/race/windows.go", []string{"roleOf"}, "whether races moves it",
		inbound, slices.Concat(lobby, endings, notices, tradeNotices, []string{"PlayerTeleport"})},
	{"replay/internal/excuse/pairs.go", []string{"kindOf", "relists"}, "whether its order excuses an object",
		inbound, slices.Concat(lobby, endings, notices, tradeNotices, []string{"AddToTrade", "VendorInfo", "PlayerCreate", "PlayerTeleport", "CloseGroundContainer", "InventoryServerSaveFailed"})},
	{"replay/internal/join", []string{"inbound", "noteInventory", "notePhysics"}, "what it tells of a login that was not recorded",
		func(m *wire.Message) bool { return inbound(m) && m.Description() == nil },
		slices.Concat(lobby, endings, notices, tradeNotices, []string{"AddToTrade", "VendorInfo", "PropertyInt", "PlayerDescription", "InventoryServerSaveFailed"})},
	{"replay/internal/join/survey.go", []string{"outbound"}, "what it tells of a login that was not recorded",
		outbound, slices.Concat(fighting, bargaining, exchanging, []string{
			"EnterWorldRequest", "LoginComplete", "ForceObjectDescSend", "GetAndWieldItem", "StackableSplitToWield", "DropItem", "StackableMerge",
			"StackableSplitTo3D", "GiveObjectRequest", "Use", "UseWithTarget", "NoLongerViewingContents",
		})},
	{"internal/wire/import.go", []string{"Import", "blankTexts"}, "which of its texts are private",
		func(m *wire.Message) bool { return hasText(reflect.TypeOf(m.Body), 0) },
		[]string{"CreateObject", "UpdateObject", "VendorInfo", "Buy", "Sell"}}, // package redact replaces the names in these
	{"cmd/acreplay/internal/why/fate.go", []string{"writes"}, "which fields why says that it writes",
		inbound, slices.Concat(lobby, endings, notices, tradeNotices, []string{"AddToTrade", "PlayerCreate", "PlayerTeleport"})},
	{"cmd/acreplay/internal/why/fate.go", []string{"request"}, "how why words it",
		outbound, slices.Concat(steering, fighting, entering, bargaining, []string{
			"StackableSplitToWield", "StackableSplitToContainer", "StackableSplitTo3D", "NoLongerViewingContents",
		})},
}

// hasText reports whether a string lies anywhere within a type.
func hasText(t reflect.Type, depth int) bool {
	const deepest = 8 // options nest without end
	switch {
	case depth > deepest:
	case t.Kind() == reflect.String:
		return true
	case t.Kind() == reflect.Pointer, t.Kind() == reflect.Slice, t.Kind() == reflect.Array:
		return hasText(t.Elem(), depth+1)
	case t.Kind() == reflect.Struct:
		for field := range t.Fields() {
			if hasText(field.Type, depth+1) {
				return true
			}
		}
	}
	return false
}

// functionsIn returns the functions of a file, or of all the source files of a directory.
func functionsIn(t *testing.T, path string) (functions []*ast.FuncDecl) {
	paths := []string{filepath.Join("..", "..", path)}
	if filepath.Ext(path) == "" {
		paths, _ = filepath.Glob(filepath.Join(paths[0], "*.go"))
	}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		require.NoError(t, err)
		for _, declared := range file.Decls {
			if f, ok := declared.(*ast.FuncDecl); ok && !strings.HasSuffix(path, "_test.go") {
				functions = append(functions, f)
			}
		}
	}
	return functions
}

// pointersIn returns the names of the types to which some syntax names a pointer.
func pointersIn(node ast.Node) (names []string) {
	for n := range ast.Preorder(node) {
		if pointer, ok := n.(*ast.StarExpr); ok {
			names = append(names, strings.TrimPrefix(types.ExprString(pointer.X), "wire."))
		}
	}
	return names
}

func typeName(m *wire.Message) string { return reflect.TypeOf(m.Body).Elem().Name() }

func TestEveryMessageHasItsRoleInEveryPlace(t *testing.T) {
	for _, p := range places {
		var named []string
		for _, f := range functionsIn(t, p.file) {
			if p.functions == nil || slices.Contains(p.functions, f.Name.Name) {
				named = append(named, pointersIn(f.Body)...)
			}
		}
		for _, m := range wire.Blanks() {
			name := typeName(m)
			if p.concerns(m) && !slices.Contains(named, name) && !slices.Contains(p.none, name) {
				t.Errorf("%s has no role in %s %v: say there %s, or list it here among those that have none",
					name, p.file, p.functions, p.role)
			}
		}
	}
}

func TestEveryBodyIsDecodedAndDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/messages.md")
	require.NoError(t, err)
	modelled := []string{"Stub"}
	for _, m := range wire.Blanks() {
		modelled = append(modelled, typeName(m))
		assert.True(t, strings.Contains(string(page), m.Name()), "%s is missing from docs/messages.md", m.Name())
	}
	for _, f := range functionsIn(t, "internal/wire") {
		if f.Name.Name == "identify" {
			body := pointersIn(f.Recv)[0]
			assert.True(t, slices.Contains(modelled, body), "%s is missing from makers in internal/wire/models.go", body)
		}
	}
}
