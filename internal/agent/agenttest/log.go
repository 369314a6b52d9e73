package agenttest

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

const promptLog = "prompts.jsonl"

// SeenPrompt is what the scripted ACP agent was given in one turn.
type SeenPrompt struct {
	Session    string
	SessionDir string // as given when the session was opened
	ProcessDir string
	PID        int
	Mode       string // "default", which asks, or "yolo"
	Text       string
	Images     []string // their media types
}

func (p SeenPrompt) log(state string) error {
	line, err := json.Marshal(p)
	if err != nil {
		return err
	}
	// The first newline ends a line that a killed process left half written.
	return appendFile(filepath.Join(state, promptLog), append(append([]byte{'\n'}, line...), '\n'))
}

// ReadPrompts returns the prompts that agents with this state folder have been
// given so far, oldest first.
func ReadPrompts(state string) ([]SeenPrompt, error) {
	data, err := os.ReadFile(filepath.Join(state, promptLog))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var all []SeenPrompt
	for line := range bytes.Lines(data) {
		if p := new(SeenPrompt); json.Unmarshal(line, p) == nil {
			all = append(all, *p)
		}
	}
	return all, nil
}

func appendFile(path string, data []byte) error {
	f, err := os.OpenFile(path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}
