package wire

import (
	"bytes"
	hexcode "encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/acreplay/acreplay/internal/shareddata"
)

// vector is a real message and another decoder's reading of it.
type vector struct {
	Name, Dir, Hex string
	Envelope       *struct{ GUID, Sequence uint32 }
	Fields         map[string]any
}

func (v vector) direction() Direction { return map[string]Direction{"in": In, "out": Out}[v.Dir] }

func eachVector(t *testing.T, test func(t *testing.T, v vector, data []byte)) {
	t.Helper()
	decoder := json.NewDecoder(bytes.NewReader(slices.Concat(
		shareddata.Read(t, "vectors.jsonl"), shareddata.Read(t, "vendor-vectors.jsonl"), shareddata.Read(t, "trade-vectors.jsonl"),
	)))
	decoder.UseNumber()
	require.True(t, decoder.More())
	for decoder.More() {
		var v vector
		require.NoError(t, decoder.Decode(&v))
		t.Run(v.Name, func(t *testing.T) { test(t, v, unhex(t, v.Hex)) })
	}
}

func unhex(t testing.TB, s string) []byte {
	t.Helper()
	data, err := hexcode.DecodeString(strings.ReplaceAll(s, " ", ""))
	require.NoError(t, err)
	return data
}

// stubVectors are the messages among the vectors that are not modelled (EXC-3).
var stubVectors = []string{"SalvageOperationsResult"}

func TestVectorsDecodeAndEncode(t *testing.T) {
	eachVector(t, func(t *testing.T, v vector, data []byte) {
		m, err := Decode(v.direction(), data)
		require.NoError(t, err)
		assert.Equal(t, v.Name, m.Name())
		if v.Fields == nil { // only its bytes are known
			if !m.IsStub() {
				rebuilt := Build(m.Body, m.Recipient, m.Sequence)
				assert.Equal(t, data, rebuilt.Bytes())
			}
			assert.Equal(t, slices.Contains(stubVectors, v.Name), m.IsStub())
			return
		}
		require.Equal(t, v.Envelope != nil, m.Wrapped)
		if m.Wrapped {
			assert.Equal(t, GUID(v.Envelope.GUID), m.Recipient)
			assert.Equal(t, v.Envelope.Sequence, m.Sequence)
		}
		require.False(t, m.IsStub())
		compareFields(t, v.Name, v.Fields, reflect.ValueOf(m.Body))

		rebuilt := Build(m.Body, m.Recipient, m.Sequence)
		assert.Equal(t, data, rebuilt.Bytes())
		assert.Equal(t, len(data), rebuilt.Len())
	})
}

func TestVectorsReadBackFromTheirLines(t *testing.T) {
	eachVector(t, func(t *testing.T, v vector, data []byte) {
		m, _ := Decode(v.direction(), data)
		parsed, err := (&Speller{Player: m.Recipient}).Parse(m.Dir, m.String())
		require.NoError(t, err)
		assert.Equal(t, m.String(), parsed.String())
	})
}

// fieldPaths lists where a vector's key may be when the field has another
// name. The first path that the struct has is taken; "" is the struct itself.
var fieldPaths = map[string][]string{
	"guid": {"Object", "Item", "Player"}, "source": {"Item"}, "obj_desc": {"Appearance", "Stamp"},
	"stamps": {""}, "origin": {""}, "attributes": {""}, "movement": {"MovementData", "Stamp"},
	"position": {"Stamp"}, "state": {"Stamp"}, "vector": {"Stamp"}, "teleport": {"TeleportStamp", "Stamp"},
	"cell": {"Position.Cell"}, "xyz": {"Origin", "Position.Origin"}, "wxyz": {"Rotation", "Position.Rotation"},
	"style": {"Stance"}, "sticky_target": {"Target"}, "desired_heading": {"Heading"},
	"distance_to_object": {"Distance"}, "walk_run_threshold": {"RunThreshold"},
	"forward_command": {"Forward.Command", "Forward"}, "forward_hold_key": {"Forward.HoldKey"},
	"sidestep_command": {"Sidestep.Command", "Sidestep"}, "turn_command": {"Turn.Command", "Turn"},
	"default_script": {"Script"}, "default_script_intensity": {"ScriptIntensity"}, "class_id": {"Class"},
	"stack_size": {"Stack", "Size"}, "max_stack_size": {"MaxStack"}, "items_capacity": {"ItemCapacity"},
	"containers_capacity": {"ContainerCapacity"}, "cooldown_id": {"Cooldown"}, "cooldown_duration": {"CooldownSeconds"},
	"container_type": {"Type"}, "items": {"Contents", "Wares"}, "deleted": {"Deleting"}, "turbine_chat": {"ChatEnabled"},
	"min_value": {"ValueMin"}, "max_value": {"ValueMax"}, "deals_magic": {"DealsInMagic"}, "currency_amount": {"CurrencyHeld"},
	"base": {"Properties"}, "module": {"Options"}, "xp": {"Experience"}, "advancement": {"Training"},
}

var (
	channelKeys = strings.Fields(
		"position movement state vector teleport server_control force_position obj_desc instance")
	attributeKeys = strings.Fields("strength endurance quickness coordination focus self health stamina mana")
)

// member finds the field for a key at a place such as "UpdateMotion.movement.stamps".
func member(v reflect.Value, place, key string) reflect.Value {
	paths := append([]string{strings.ReplaceAll(key, "_", "")}, fieldPaths[key]...)
	switch {
	case v.Type() == reflect.TypeFor[Stamps]():
		return v.Index(slices.Index(channelKeys, key))
	case v.Type() == reflect.TypeFor[ObjDesc]() && key == "version":
		return reflect.ValueOf(objDescVersion)
	case v.Type() == reflect.TypeFor[Ware]() && key == "kind" && v.FieldByName("Weenie").IsNil():
		return reflect.ValueOf(0)
	case v.Type() == reflect.TypeFor[Ware]() && key == "kind":
		return reflect.ValueOf(wareDescribed)
	case strings.HasSuffix(place, ".attributes") && key == "flags":
		return v.FieldByName("AttributeFlags")
	case strings.HasSuffix(place, ".attributes"):
		return v.FieldByName("Attributes").Index(slices.Index(attributeKeys, key))
	case place == "UpdatePosition" && key == "position", key == "origin", key == "attributes":
		return v
	case strings.HasSuffix(place, ".stamps") && slices.Contains(fieldPaths[key], "Stamp") && key != "teleport":
		return v.FieldByName("Stamp")
	}
	for _, path := range paths {
		found := v
		for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
			if found.Kind() != reflect.Struct {
				found = reflect.Value{}
				break
			}
			found = found.FieldByNameFunc(func(s string) bool { return strings.EqualFold(s, name) })
		}
		if found.IsValid() {
			return found
		}
	}
	return reflect.Value{}
}

func compareFields(t *testing.T, place string, want any, got reflect.Value) {
	t.Helper()
	got = reflect.Indirect(got)
	require.True(t, got.IsValid(), "%s is missing", place)
	switch want := want.(type) {
	case map[string]any:
		for key, value := range want {
			if place == "CreateObject.physics" && key == "movement" {
				compareFields(t, place+".movement.body", value.(map[string]any)["body"], got.FieldByName("Movement"))
				compareFields(t, place+".autonomous", value.(map[string]any)["autonomous"], got.FieldByName("Autonomous"))
				continue
			}
			compareFields(t, place+"."+key, value, member(got, place, key))
		}
	case []any:
		if strings.HasPrefix(got.Type().Name(), "Table[") {
			got = got.FieldByName("Entries")
		}
		count, item := got.Len, got.Index
		if got.Kind() == reflect.Struct {
			count, item = got.NumField, got.Field
		}
		require.Len(t, want, count(), place)
		for i, value := range want {
			compareFields(t, fmt.Sprintf("%s[%d]", place, i), value, item(i))
		}
	default:
		assert.Equal(t, scalar(want, got.CanFloat()), scalar(got.Interface(), got.CanFloat()), place)
	}
}

// scalar gives a JSON value and a field the same spelling if they are equal, to the bit.
func scalar(value any, float bool) string {
	v := reflect.ValueOf(value)
	number, isNumber := value.(json.Number)
	switch {
	case isNumber && float:
		f, _ := number.Float64()
		return fmt.Sprint(math.Float64bits(f))
	case float:
		return fmt.Sprint(math.Float64bits(v.Float()))
	case v.CanUint():
		return fmt.Sprint(v.Uint())
	case v.Kind() == reflect.Bool:
		return map[bool]string{false: "0", true: "1"}[v.Bool()]
	default:
		return fmt.Sprint(value)
	}
}
