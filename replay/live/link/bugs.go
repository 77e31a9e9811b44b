package link

// Bugs is a set of faults that can be planted in a client's end. Each is one branch, at the rule that it breaks.
type Bugs uint32

// The bugs.
const (
	NeverAsks Bugs = 1 << iota
	AcksAcrossGap
	HandlesRepeats
	NeverResends
	ReadsOneFragment
	AlignsFragments
	IgnoresChecksums
	NeverRetries
	WrongKeys
	SkipsANumber
	WrongID
	CountsLogins
	CountsMessagesFromZero
	SkipsAMessageNumber
	RespondsToLowerPort
	KeysRequests
	WrongVersion
	NeverCuts
	RefusesResends
	NeverAcks
	MisreadsHeaders
	IsSilentWhenIdle
)

// Has reports whether a bug is among them.
func (b Bugs) Has(bug Bugs) bool { return b&bug != 0 }
