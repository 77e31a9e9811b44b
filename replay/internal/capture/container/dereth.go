package container

import (
	"bytes"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/netip"
	"time"
)

// derethPort stands for the server's lower port, which the files leave out.
const derethPort = 9000

type derethDatagram struct {
	Dir     string  `json:"dir"`
	Seconds float64 `json:"t"`
	Pair    uint8   `json:"pair"`
	Data    *string `json:"data"`
}

type derethMessage struct {
	Dir     string  `json:"dir"`
	Seconds float64 `json:"t_rel"`
	BlobID  uint64  `json:"blob_id"`
	Payload *string `json:"payload_hex"`
}

func (s *scanner) scanDereth(f Format) error {
	parse := parseDerethDatagram
	if f == DerethMessages {
		parse = parseDerethMessage
	}
	for {
		line, ended, err := s.nextLine()
		if err != nil {
			return err
		}
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		record, err := parse(line)
		switch {
		case err == nil:
			s.Frames++
			if err := s.emit(record); err != nil {
				return err
			}
		case !ended && errors.Is(err, errNotJSON):
			s.warn("file ends inside line %d at byte %d; the lines before it are kept", s.line, s.start)
		default:
			s.warn("line %d at byte %d is skipped: %v", s.line, s.start, err)
		}
	}
}

func parseDerethDatagram(line []byte) (Record, error) {
	var d derethDatagram
	if err := decodeLine(line, &d); err != nil {
		return Record{}, err
	}
	if d.Pair > 1 {
		return Record{}, errors.New(`"pair" is neither 0 nor 1`)
	}
	record, err := derethRecord(d.Dir, d.Seconds, "data", d.Data)
	record.Server = netip.AddrPortFrom(netip.IPv4Unspecified(), derethPort+uint16(d.Pair))
	return record, err
}

func parseDerethMessage(line []byte) (Record, error) {
	var m derethMessage
	if err := decodeLine(line, &m); err != nil {
		return Record{}, err
	}
	record, err := derethRecord(m.Dir, m.Seconds, "payload_hex", m.Payload)
	record.BlobID = m.BlobID
	return record, err
}

var errNotJSON = errors.New("it is not a JSON object")

// decodeLine replaces the decoder's errors, which quote their input.
func decodeLine(line []byte, into any) error {
	err := json.Unmarshal(line, into)
	if err == nil {
		return nil
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && wrong.Field != "" {
		return fmt.Errorf("%q is not a valid %v", wrong.Field, wrong.Type)
	}
	return errNotJSON
}

func derethRecord(dir string, seconds float64, hexKey string, hexText *string) (Record, error) {
	var record Record
	switch dir {
	case "s2c":
		record.Direction = In
	case "c2s":
		record.Direction = Out
	default:
		return Record{}, errors.New(`"dir" is neither "s2c" nor "c2s"`)
	}
	if math.Abs(seconds) >= math.Floor(maxTime.Seconds()) {
		return Record{}, errors.New("time is out of range")
	}
	record.Time = time.Duration(math.Round(seconds * float64(time.Second)))
	if hexText == nil {
		return Record{}, fmt.Errorf("%q is missing", hexKey)
	}
	var err error
	if record.Payload, err = hex.DecodeString(*hexText); err != nil {
		return Record{}, fmt.Errorf("%q is not whole bytes in hex", hexKey)
	}
	return record, nil
}
