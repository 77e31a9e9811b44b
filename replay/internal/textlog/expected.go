package textlog

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/acreplay/acreplay/invariants"
	"github.com/acreplay/acreplay/replay/record"
	"github.com/acreplay/acreplay/sim"
	"github.com/acreplay/acreplay/sim/wire"
)

func writeExpected(r *record.Record) ([]byte, error) {
	if r.Expected == nil {
		return nil, errors.New("a truth or expect record has no object")
	}
	return marshal(r.Expected)
}

func readExpected(r *record.Record, value []byte, names map[string]sim.GUID) error {
	var fields map[string]json.RawMessage
	if json.Unmarshal(value, &fields) != nil {
		return errors.New(`an expected object is written like {"guid": "0x80000012", "wielder": "0x50000001"}`)
	}
	for _, key := range []string{"guid", "container", "wielder", "parent", "location", "items", "packs"} {
		if text := fields[key]; text != nil {
			plain, err := withoutNames(key, text, names)
			if err != nil {
				return fmt.Errorf("%q: %w", key, err)
			}
			fields[key] = plain
		}
	}
	plain, err := json.Marshal(fields)
	if err != nil {
		return err
	}
	r.Expected = new(invariants.Expected)
	return plainJSONError(json.Unmarshal(plain, r.Expected))
}

// withoutNames spells the names of guids and slots in a value as numbers.
func withoutNames(key string, value []byte, names map[string]sim.GUID) ([]byte, error) {
	var field any = new(sim.GUID)
	switch key {
	case "location":
		field = new(wire.EquipMask)
	case "items", "packs":
		var entries []json.RawMessage
		err := json.Unmarshal(value, &entries)
		for i := 0; i < len(entries) && err == nil; i++ {
			entries[i], err = withoutNames("guid", entries[i], names)
		}
		if err != nil {
			return nil, plainJSONError(err)
		}
		return json.Marshal(entries)
	}
	if err := readInputField(field, value, names); err != nil {
		return nil, err
	}
	return json.Marshal(field)
}
