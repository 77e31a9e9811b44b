package wire

// QualityType is one of the eleven types of numbered value that an object can have. Each has its own keys and stamps (QUA-3).
type QualityType uint8

// The types. Those up to QualityPosition are the properties.
const (
	QualityInt QualityType = iota
	QualityInt64
	QualityBool
	QualityFloat
	QualityString
	QualityDataID
	QualityGUID
	QualityPosition
	QualityAttribute
	QualityVital
	QualitySkill
	QualityTypes = iota
)

// QualityForm says how much of an entry a message gives.
type QualityForm uint8

// The forms. The last three change one field of an entry that exists (QUA-5).
const (
	FormWhole QualityForm = iota
	FormRemove
	FormRanks
	FormTraining
	FormCurrent
	qualityForms = iota
)

// Keys that the rules single out, beside those of values.go.
const (
	KeyStructure   uint32 = 92 // an int
	KeyLocked      uint32 = 3  // a bool
	KeyIcon        uint32 = 8  // a data id
	KeyLastOutside uint32 = 14 // a position: where the player last died out of doors
)

// privateQualityCodes holds the opcode of each private message, or 0. The public one is one higher.
var privateQualityCodes = [QualityTypes][qualityForms]uint32{
	QualityInt: {0x02CD, 0x01D1}, QualityInt64: {0x02CF, 0x02B8}, QualityBool: {0x02D1, 0x01D3}, QualityFloat: {0x02D3, 0x01D5},
	QualityString: {0x02D5, 0x01D7}, QualityDataID: {0x02D7, 0x01D9}, QualityGUID: {0x02D9, 0x01DB}, QualityPosition: {0x02DB, 0x01DD},
	QualityAttribute: {FormWhole: 0x02E3, FormRanks: 0x02E5},
	QualityVital:     {FormWhole: 0x02E7, FormCurrent: 0x02E9},
	QualitySkill:     {FormWhole: 0x02DD, FormRanks: 0x02DF, FormTraining: 0x02E1},
}

// QualityUpdate changes or removes one property, attribute, vital or skill. The private form has no Object and is about the player.
// A whole int or instance id is sent as a Property instead; Message.Quality and QualityUpdate.Body convert between the two.
type QualityUpdate struct {
	Type    QualityType
	Form    QualityForm
	Private bool
	Stamp   uint8
	Object  GUID
	Key     uint32
	// The type and the form say which of the rest is sent. Number is any integer, bool or id, and the one field of a partial record.
	Number    int64
	Real      float64
	Text      string
	Position  Position
	Attribute Attribute
	Skill     Skill
}

// qualityMakers returns a maker for each kind that a QualityUpdate serves.
func qualityMakers() (all []func() *Message) {
	for typ, codes := range privateQualityCodes {
		for form, code := range codes {
			blank := QualityUpdate{Type: QualityType(typ), Form: QualityForm(form)}
			if _, isOwn := blank.Body().(*QualityUpdate); isOwn && code != 0 {
				all = append(all, maker(blank), maker(QualityUpdate{Type: blank.Type, Form: blank.Form, Private: true}))
			}
		}
	}
	return all
}

// Body returns the body of the message that sends m.
func (m *QualityUpdate) Body() Body {
	switch {
	case m.Form == FormWhole && m.Type == QualityInt:
		return &PropertyInt{m.Private, m.Stamp, m.Object, m.Key, int32(m.Number)}
	case m.Form == FormWhole && m.Type == QualityGUID:
		return &PropertyGUID{m.Private, m.Stamp, m.Object, m.Key, GUID(m.Number)}
	}
	return m
}

// Quality returns what m says of one property, attribute, vital or skill, whichever struct its body is.
func (m *Message) Quality() (update QualityUpdate, ok bool) {
	switch b := m.Body.(type) {
	case *QualityUpdate:
		return *b, true
	case *PropertyInt:
		return QualityUpdate{Type: QualityInt, Private: b.Private, Stamp: b.Stamp, Object: b.Object, Key: b.Key, Number: int64(b.Value)}, true
	case *PropertyGUID:
		return QualityUpdate{Type: QualityGUID, Private: b.Private, Stamp: b.Stamp, Object: b.Object, Key: b.Key, Number: int64(b.Value)}, true
	}
	return update, false
}

func (m *QualityUpdate) opcode() uint32 {
	if m.Private {
		return privateQualityCodes[m.Type][m.Form]
	}
	return privateQualityCodes[m.Type][m.Form] + 1
}

func (m *QualityUpdate) subject() GUID {
	if m.Private {
		return 0
	}
	return m.Object
}

func (m *QualityUpdate) code(c *coder) {
	u8(c, &m.Stamp)
	switch {
	case m.Private:
		u32(c, &m.Key)
	case m.Type == QualityString && m.Form == FormWhole: // the one message with its key first (QUA-2)
		u32(c, &m.Key)
		u32(c, &m.Object)
	default:
		u32(c, &m.Object)
		u32(c, &m.Key)
	}
	if m.Form != FormRemove {
		m.codeValue(c)
	}
}

func (m *QualityUpdate) codeValue(c *coder) {
	switch {
	case m.Form != FormWhole || m.Type == QualityBool || m.Type == QualityDataID:
		word := uint32(m.Number)
		if u32(c, &word); c.reading() {
			m.Number = int64(word)
		}
	case m.Type == QualityInt64:
		u64(c, &m.Number)
	case m.Type == QualityFloat:
		f64(c, &m.Real)
	case m.Type == QualityString:
		c.align()
		text(c, &m.Text)
	case m.Type == QualityPosition:
		m.Position.walk(c)
	case m.Type == QualitySkill:
		walkSkill(c, &m.Skill)
	default:
		m.Attribute.walk(c, m.Type == QualityVital)
	}
}
