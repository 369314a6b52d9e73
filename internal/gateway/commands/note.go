package commands

import (
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

var note = command{
	name: "note", alias: "笔记", audience: owner, takes: verbatim, joined: []string{"note"}, runsOn: true, run: runNote,
	help:    i18n.Phrase{ZH: "把内容原样记到今天的日记里", EN: "adds your words, unchanged, to today's note"},
	example: i18n.Phrase{ZH: "/笔记 记得交房租", EN: "/note pay the rent"},
}

var sayWhatToNote = i18n.Phrase{ZH: "请把要记的内容写在 /note 后面。", EN: "Write the words to keep after /note."}

func runNote(r *Request) (Outcome, error) {
	return Outcome{Turn: &Turn{Text: r.args, Plan: store.Plan{Capture: true}, IfEmpty: r.say(sayWhatToNote)}}, nil
}
