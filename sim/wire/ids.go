package wire

import "bytes"

func appendID(dst []byte, id uint32) []byte {
	dst = append(dst, "0x"...)
	for shift := 28; shift >= 0; shift -= 4 {
		dst = append(dst, "0123456789ABCDEF"[id>>shift&0xF])
	}
	return dst
}

func parseID[T ~uint32](id *T, text []byte) error {
	n, err := parseUint(string(text), 32)
	if err == nil {
		*id = T(n)
	}
	return err
}

func parseJSONID[T ~uint32](id *T, data []byte) error {
	if string(data) == "null" {
		return nil
	}
	return parseID(id, bytes.Trim(data, `"`))
}

// ParseGUID reads decimal, or hex after 0x.
func ParseGUID(s string) (GUID, error) { return parseNumber[GUID](s) }

// String returns 0x and eight upper-case digits.
func (g GUID) String() string { return string(appendID(make([]byte, 0, 10), uint32(g))) }

// AppendText appends what String returns.
func (g GUID) AppendText(dst []byte) ([]byte, error) { return appendID(dst, uint32(g)), nil }

// MarshalText returns what String does.
func (g GUID) MarshalText() ([]byte, error) { return g.AppendText(make([]byte, 0, 10)) }

// UnmarshalText reads what ParseGUID does.
func (g *GUID) UnmarshalText(text []byte) error { return parseID(g, text) }

// UnmarshalJSON reads a number, or a string that ParseGUID takes.
func (g *GUID) UnmarshalJSON(data []byte) error { return parseJSONID(g, data) }

// String returns 0x and eight upper-case digits.
func (c CellID) String() string { return GUID(c).String() }

// MarshalText returns what String does.
func (c CellID) MarshalText() ([]byte, error) { return GUID(c).MarshalText() }

// UnmarshalText reads decimal, or hex after 0x.
func (c *CellID) UnmarshalText(text []byte) error { return parseID(c, text) }

// UnmarshalJSON reads a number, or a string that UnmarshalText takes.
func (c *CellID) UnmarshalJSON(data []byte) error { return parseJSONID(c, data) }
