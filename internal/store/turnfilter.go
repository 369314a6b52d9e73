package store

import (
	"encoding/json"
	"strings"
	"time"
	"unicode/utf8"

	"wegate/internal/chat"
	"wegate/internal/util/i18n"
)

// TurnFilter selects turns. Its zero fields select all the turns of conversations.
type TurnFilter struct {
	Conversation chat.Conversation
	Sender       chat.Conversation // in any conversation
	Project      string
	Session      int64
	Status       TurnStatus
	NoTools      bool // only turns without a tool call
	Undoable     bool // only turns that changed files
	// Search has words that must each be in the question or the answer, as part of
	// a word too. The case of A to Z does not count.
	Search string
	Since  time.Time
	Before int64
	Limit  int
	// Jobs selects the turns that jobs ran, in place of those of conversations.
	Jobs bool
	// SkipCalls saves reading the calls, for a caller that does not use Turn.Tools.
	SkipCalls bool
}

// MaxSearch is how many characters TurnFilter.Search may have.
const MaxSearch = 200

// ErrLongSearch means that a search has more than MaxSearch characters.
var ErrLongSearch = i18n.Errorf(sayLongSearch, MaxSearch)

// clause returns the SQL that follows "FROM turns", and its arguments.
func (f TurnFilter) clause(cutOff time.Time) (clause string, args []any, err error) {
	if utf8.RuneCountInString(f.Search) > MaxSearch {
		return "", nil, ErrLongSearch
	}
	var conditions []string
	and := func(wanted bool, condition string, values ...any) {
		if wanted {
			conditions = append(conditions, condition)
			args = append(args, values...)
		}
	}
	and(f.Jobs, "conversation = '' AND job != ''")
	and(f.Before != 0, "id < ?", f.Before)
	and(!f.Since.IsZero(), "started_at >= ?", millis(f.Since))
	and(f.Conversation != chat.Conversation{}, "conversation = ?", f.Conversation.String())
	and(f.Project != "", "project = ?", f.Project)
	and(f.Session != 0, "id >= (SELECT first_turn FROM sessions WHERE id = ?) AND session = ?", f.Session, f.Session)
	and(f.Status != "" && f.Status != TurnCutOff, "status = ?", string(f.Status))
	and(f.Status == TurnRunning, "started_at >= ?", millis(cutOff))
	and(f.Status == TurnCutOff, "status = 'running' AND started_at < ?", millis(cutOff))
	and(f.NoTools, "tool_count = 0 AND NOT EXISTS (SELECT 1 FROM calls WHERE turn = turns.id)")
	and(f.Undoable, "undoable")
	// Each look at the record as text saves parsing most records as JSON.
	sender := f.Sender.String()
	and(sender != "", "instr(record, ?) AND record ->> 'sender' = ?", inJSON(sender), sender)
	for word := range strings.FieldsSeq(f.Search) {
		and(true, `record LIKE +? ESCAPE '!'`, containing(inJSON(word)))
		and(true, `concat_ws(' ', record ->> 'text', record ->> 'answer', record ->> 'reply') LIKE +? ESCAPE '!'`, containing(word))
	}
	and(!f.Jobs, "job = ''")

	if f.Limit == 0 {
		f.Limit = -1
	}
	// With a bare "LIMIT ?", SQLite would compile the query again for every call.
	return "WHERE " + strings.Join(conditions, " AND ") + " ORDER BY id DESC LIMIT +?", append(args, f.Limit), nil
}

// inJSON returns text as it stands inside a JSON string of a record.
func inJSON(text string) string {
	quoted, _ := json.Marshal(text) // a string always can be
	return string(quoted[1 : len(quoted)-1])
}

// containing returns the LIKE pattern for anything that holds text, with ! as its escape.
func containing(text string) string {
	return "%" + strings.NewReplacer("!", "!!", "%", "!%", "_", "!_").Replace(text) + "%"
}

var sayLongSearch = i18n.Phrase{ZH: "搜索内容最多 %d 个字：请少写几个词", EN: "a search may have at most %d characters: use fewer words"}
