package textlog

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

// inputKeys holds the JSON key of each field of sim.Input, which so remains the
// only list of them.
var inputKeys = func() (keys []string) {
	for field := range reflect.TypeFor[sim.Input]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys = append(keys, key)
	}
	return keys
}()

func writeInput(r *record.Record) ([]byte, error) {
	if r.Input == nil {
		return nil, errors.New("an input record has no input")
	}
	if err := r.Input.Validate(); err != nil {
		return nil, err
	}
	return marshal(r.Input)
}

// ParseInput reads the value of an input record.
func ParseInput(value string, names map[string]sim.GUID) (*sim.Input, error) {
	var r record.Record
	err := readInput(&r, []byte(value), names)
	return r.Input, err
}

func readInput(r *record.Record, value []byte, names map[string]sim.GUID) error {
	var room [8]member
	members, err := splitObject(room[:0], value)
	if err != nil {
		return errors.New(`"input" is not an object such as {"kind": "use", "item": "0x80000012"}`)
	}
	r.Input = new(sim.Input)
	fields := reflect.ValueOf(r.Input).Elem()
	for _, m := range members {
		i := slices.IndexFunc(inputKeys, func(key string) bool { return key == string(m.key) })
		if i < 0 || !fields.Field(i).CanSet() {
			return fmt.Errorf(`"input": unknown key %.40q: want one of %s`, m.key, strings.Join(inputKeys, ", "))
		}
		if err := readInputField(fields.Field(i).Addr().Interface(), m.value, names); err != nil {
			return fmt.Errorf(`"input": %q: %w`, m.key, err)
		}
	}
	return r.Input.Validate()
}

func readInputField(field any, value []byte, names map[string]sim.GUID) (err error) {
	if text, ok := unquote(value); ok {
		switch field := field.(type) {
		case *sim.InputKind:
			*field = sim.InputKind(text)
			return nil
		case *sim.GUID:
			*field, err = parseGUID(string(text), names)
			return err
		case *sim.EquipMask:
			*field, err = wire.ParseEquipMask(string(text))
			return err
		}
	}
	return plainJSONError(json.Unmarshal(value, field))
}

// parseGUID tries a number first, so that no name can change what a writer meant.
func parseGUID(text string, names map[string]sim.GUID) (sim.GUID, error) {
	if guid, err := wire.ParseGUID(text); err == nil {
		return guid, nil
	}
	if guid, ok := names[text]; ok {
		return guid, nil
	}
	return 0, fmt.Errorf(`%.40q is neither a guid such as "0x80000012" nor among the header's "names"`, text)
}
