package capture

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"wegate/internal/agent"
	"wegate/internal/notes/transcript"
	"wegate/internal/util/i18n"
	"wegate/vaults"
)

var sayRecordSaved = i18n.Phrase{ZH: "聊天记录已存为 %s", EN: "Saved the chat record as %s."}

// forwards turns what was forwarded into words for the daily note.
type forwards struct {
	vault    *vaults.Vault
	folder   string // for chat records, from the vault's root
	lang     i18n.Language
	observer agent.Observer
	saved    []string // the records' notes so far, from the vault's root
}

// resolve saves each of m's chat records as a note. It returns m with links in
// place of the records and their files, and with a card's title before its link.
func (f *forwards) resolve(m agent.Message) (agent.Message, error) {
	if title := transcript.CardTitle(m.Card); title != "" {
		m.Text = title + " " + m.Text
	}
	for _, record := range m.Records {
		daily, err := f.vault.DailyNote(m.SentAt)
		if err != nil {
			return m, err
		}
		note, err := transcript.NewNote(f.vault, f.folder, record, record.ForwardedAt, f.lang)
		if err != nil {
			return m, err
		}
		path, err := f.save(note)
		if err != nil {
			return m, err
		}
		m.Text = strings.TrimSpace(f.vault.Link(path, daily) + " " + m.Text)
		embedded := record.Files()
		m.Files = slices.DeleteFunc(slices.Clone(m.Files), func(file string) bool { return slices.Contains(embedded, file) })
	}
	return m, nil
}

// save writes a note, and reports that as a tool call.
func (f *forwards) save(note transcript.Note) (string, error) {
	call := agent.ToolCall{
		ID: fmt.Sprint("record-", len(f.saved)+1), Kind: agent.Edit, Name: "save_chat_record",
		Paths: []string{note.Path}, Status: agent.Running, StartedAt: time.Now(),
	}
	f.observer.Tool(call)
	path, err := note.Save()
	if err != nil {
		call.End(agent.Failed, err.Error())
		f.observer.Tool(call)
		return "", err
	}
	call.Paths = []string{path}
	call.End(agent.Completed, "")
	f.observer.Tool(call)
	fromRoot, _ := filepath.Rel(f.vault.Dir, path) // it is inside the vault
	f.saved = append(f.saved, filepath.ToSlash(fromRoot))
	return path, nil
}

// report adds a line to the answer for each record that was saved.
func (f *forwards) report() {
	for _, note := range f.saved {
		f.observer.Text("\n" + f.lang.Say(sayRecordSaved, note))
	}
}
