package process

import (
	"encoding/json"
	"fmt"

	"github.com/acreplay/acreplay/internal/drive"
	"github.com/acreplay/acreplay/internal/process/protocol"
)

// Saver is a process whose hello offers save and restore.
type Saver struct{ *Process }

type savedJSON struct {
	Op    string          `json:"op,omitempty"`
	Saved json.RawMessage `json:"saved,omitempty"`
	Error *string         `json:"error,omitempty"`
}

// Save returns nil if the client fails; restoring that fails in turn.
func (p Saver) Save() []byte {
	saved, _ := p.TrySave()
	return saved
}

// TrySave is Save with the reason for a failure.
func (p Saver) TrySave() ([]byte, error) {
	answer, err := p.exchange(savedJSON{Op: "save"})
	return answer.Saved, err
}

// Restore gives back what Save returned.
func (p Saver) Restore(saved []byte) error {
	if saved == nil {
		return fmt.Errorf(`%w: %s did not answer a save request with "saved"`, drive.ErrProtocol, p.argv[0])
	}
	p.answers.Begin(true)
	_, err := p.exchange(savedJSON{Op: "restore", Saved: saved})
	return err
}

func (p *Process) exchange(request savedJSON) (answer savedJSON, err error) {
	text, err := json.Marshal(request)
	if err == nil {
		err = p.start()
	}
	if err != nil {
		return answer, err
	}
	line, err := p.ask(append(text, '\n'))
	if err == nil {
		if err = json.Unmarshal(line, &answer); err != nil {
			err = badAnswer(line, err)
		} else if answer.Error != nil {
			err = &protocol.RefusalError{Text: *answer.Error}
		} else {
			err = p.hasRead()
		}
	}
	if err != nil {
		return savedJSON{}, p.fail(err, nil)
	}
	return answer, nil
}
