package gap

// Lack is what a recording would need, for a rule to be decided on some occasion (LED-7). The zero Lack is nothing.
type Lack uint8

// The lacks.
const (
	Messages Lack = iota + 1
	Description
	VendorList
	Payload
	TheStart
	TheEnd
	Uptime
)

// String names it, so as to follow "the recording lacks".
func (l Lack) String() string {
	return [...]string{
		Messages: "some messages or their times", Description: "an item's description", VendorList: "a vendor's list", Payload: "a message's payload",
		TheStart: "what came before its start", TheEnd: "what came after its end", Uptime: "proof that the server did not restart",
	}[l]
}
