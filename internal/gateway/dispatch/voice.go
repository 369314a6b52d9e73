package dispatch

import (
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/notes/document"
	"wegate/internal/util/i18n"
)

var (
	sayNoTranscript = i18n.Phrase{
		ZH: "⚠️ 这条语音没有附带文字，wegate 听不了，只保存了音频。请再说一遍或改用打字；也可以在配置的 [converters] 里给 %s 设一个转写命令。",
		EN: "⚠️ The voice message came with no transcript, so only its audio is saved. Say it again or type it, or set a command for %s under [converters] in the config.",
	}
	sayNoTranscriptToGuest = i18n.Phrase{
		ZH: "⚠️ 这条语音没能转成文字，只保存了音频。请再说一遍或改用打字。",
		EN: "⚠️ The voice message could not be turned into text, so only its audio is saved. Say it again, or type it.",
	}
	sayNotTranscribed = i18n.Phrase{
		ZH: "⚠️ 这条语音没能转成文字（%v），只保存了音频。请再说一遍或改用打字。",
		EN: "⚠️ The voice message could not be transcribed (%v), so only its audio is saved. Say it again, or type it.",
	}
)

// transcribe gives words to a voice message that came without, through a
// converter. If it cannot, the user is told.
func (t *chatTurn) transcribe(m *agent.Message) {
	var forwarded []string // in a chat record, and so not the user's words
	for _, record := range m.Records {
		forwarded = append(forwarded, record.Files()...)
	}
	i := slices.IndexFunc(m.Files, func(file string) bool { return agent.IsRecording(file) && !slices.Contains(forwarded, file) })
	if i < 0 || strings.TrimSpace(m.Text) != "" {
		return
	}
	recording := m.Files[i]
	reader := document.NewReader(t.rules.Config).For(t.caller.Sender.String())
	if !reader.Reads(recording) {
		t.warnOfVoice(sayNoTranscript.With(filepath.Ext(recording)[1:]))
		return
	}
	transcript, err := reader.Text(t.scheduled.Context(), recording)
	if err != nil {
		t.warnOfVoice(sayNotTranscribed.With(err))
		return
	}
	m.Text = strings.TrimSpace(transcript)
	t.transcribed = true
}

// warnOfVoice says that a voice message has no words. Only the owner is told the cause.
func (t *chatTurn) warnOfVoice(cause i18n.Text) {
	warning := t.rules.Language.Say(sayNoTranscriptToGuest)
	if t.caller.Owner {
		warning = cause.In(t.rules.Language)
	}
	t.warnings = append(t.warnings, warning)
}
