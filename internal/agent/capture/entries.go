package capture

import (
	"slices"
	"strings"
	"time"

	"wegate/internal/agent"
	"wegate/vaults"
)

// entriesOf returns what to add for some messages. Media that came ahead of their
// caption make one entry with it, and a voice message is only its transcript.
func entriesOf(vault *vaults.Vault, messages []agent.Message) (entries []agent.Message) {
	for _, m := range messages {
		if m.SentAt.IsZero() {
			m.SentAt = time.Now()
		}
		if strings.TrimSpace(m.Text) == "" {
			m.Text = ""
		}
		m.Files = slices.DeleteFunc(slices.Clone(m.Files), agent.IsRecording)
		if m.Text == "" && len(m.Files) == 0 {
			continue
		}
		if last := len(entries) - 1; last >= 0 && entries[last].Text == "" && inOneNote(vault, entries[last], m) {
			m.Files = slices.Concat(entries[last].Files, m.Files)
			entries = entries[:last]
		}
		entries = append(entries, m)
	}
	return entries
}

func inOneNote(vault *vaults.Vault, a, b agent.Message) bool {
	noteA, _ := vault.DailyNote(a.SentAt) // adding the entry reports the error
	noteB, _ := vault.DailyNote(b.SentAt)
	return noteA == noteB
}

func hasRecording(m agent.Message) bool { return slices.ContainsFunc(m.Files, agent.IsRecording) }
