package wire

// CharacterCreate asks for a new character. Styles, Template and StartArea are indices into the server's tables.
type CharacterCreate struct {
	Account                   string
	Version, Heritage, Gender uint32
	// Looks holds six features of the face and hair, and then a style and a colour for each of headgear, shirt, pants and footwear.
	Looks [14]uint32
	// Hues are those of skin, hair and the four garments.
	Hues       [6]float64
	Template   uint32
	Attributes [6]uint32
	Slot       uint32
	Class      uint32
	// Skills holds how far each skill is trained.
	Skills                         []uint32
	Name                           string
	StartArea, IsAdmin, IsSentinel uint32
	// Checksum is sent by the retail client, and not read by ACE. It is absent if it is 0.
	Checksum uint32
}

// NewCharacterCreate asks for a strong character with no skills and the first of every style, which needs no data file.
func NewCharacterCreate(account, name string) *CharacterCreate {
	const headgearStyle, none, skills = 6, 0xFFFFFFFF, 55
	return &CharacterCreate{
		Account: account, Name: name, Version: 1, Heritage: 1, Gender: 1, Class: 1,
		Looks: [14]uint32{headgearStyle: none}, Hues: [6]float64{0.5, 0.5, 0.5, 0.5, 0.5, 0.5},
		Attributes: [6]uint32{100, 46, 46, 46, 46, 46}, Skills: make([]uint32, skills),
	}
}

func (m *CharacterCreate) code(c *coder) {
	word := func(w *uint32, c *coder) { u32(c, w) }
	text(c, &m.Account)
	u32(c, &m.Version)
	u32(c, &m.Heritage)
	u32(c, &m.Gender)
	for i := range m.Looks {
		u32(c, &m.Looks[i])
	}
	for i := range m.Hues {
		f64(c, &m.Hues[i])
	}
	u32(c, &m.Template)
	for i := range m.Attributes {
		u32(c, &m.Attributes[i])
	}
	u32(c, &m.Slot)
	u32(c, &m.Class)
	list(c, &m.Skills, 4, word)
	text(c, &m.Name)
	u32(c, &m.StartArea)
	u32(c, &m.IsAdmin)
	u32(c, &m.IsSentinel)
	if c.reading() && c.left() >= 4 || m.Checksum != 0 {
		u32(c, &m.Checksum)
	}
}

// spell leaves out the account and the name, which are private.
func (m *CharacterCreate) spell(l *line) { number(l, "heritage", &m.Heritage) }

// CharacterCreated is the Result of a CharacterCreateResponse that has a character.
const CharacterCreated = 1

// CharacterCreateResponse answers a CharacterCreate. A refusal has no Character.
type CharacterCreateResponse struct {
	Result    uint32
	Character Character
}

func (m *CharacterCreateResponse) code(c *coder) {
	if u32(c, &m.Result); c.reading() && c.left() > 0 || m.Character != (Character{}) {
		m.Character.walk(c)
	}
}

func (m *CharacterCreateResponse) spell(l *line) {
	number(l, "result", &m.Result)
	l.guid("guid", &m.Character.Player)
}
