package wire

// Login is the start of the LoginRequest header of a packet. It is no message. The password or ticket that follows is never read.
type Login struct {
	Version                   string
	Length, Kind, Flags, Time uint32
	Account                   string
}

func (l *Login) walk(c *coder) {
	text(c, &l.Version)
	u32(c, &l.Length)
	u32(c, &l.Kind)
	u32(c, &l.Flags)
	u32(c, &l.Time)
	text(c, &l.Account)
}

// DecodeLogin reads a LoginRequest header as far as the account.
func DecodeLogin(header []byte) (Login, error) {
	c := newCoder(reading, header)
	defer c.release()
	var l Login
	l.walk(c)
	return l, c.err
}

// EncodeLogin returns the LoginRequest header of a client that logs in with a password, which must be short.
func EncodeLogin(account, password string) []byte {
	const byPassword, beforeRemainder = 2, 12
	l := Login{Version: "1802", Kind: byPassword, Account: account}
	encode := func() []byte {
		c := newCoder(writing, nil)
		defer c.release()
		actingAs, secretBytes := "", uint32(1+len(password))
		l.walk(c)
		text(c, &actingAs)
		u32(c, &secretBytes)
		return append(append(c.buf, byte(len(password))), password...)
	}
	l.Length = uint32(len(encode()) - beforeRemainder)
	return encode()
}
