package store

import (
	"regexp"
	"slices"
	"strings"

	"wegate/internal/chat"
)

// Traces finds all that the store holds of a sender. It reads whole tables.
func (q *queries) Traces(sender chat.Conversation) (Traces, error) {
	f := traceFinder{q: q, found: Traces{Sender: sender}, id: sender.String()}
	for _, find := range []func() error{f.messages, f.runs, f.turns, f.sends, f.own, f.quotes, f.prompts, f.mentions} {
		if err := find(); err != nil {
			return Traces{}, err
		}
	}
	return f.found, nil
}

// traceFinder finds traces in steps. Each step uses what those before it found.
type traceFinder struct {
	q     *queries
	id    string // the sender's
	found Traces
}

func (f *traceFinder) ids(query string, args ...any) ([]int64, error) {
	return all(f.q, itself[int64], query, args...)
}

// inGroups follows FROM to select the sender's messages in groups, given all their messages.
const inGroups = `messages WHERE id IN ` + idList + ` AND conversation != body ->> 'sender'`

func (f *traceFinder) messages() (err error) {
	f.found.Messages, err = f.ids(`SELECT id FROM messages
		WHERE conversation = ?1 OR instr(body, ?2) AND body ->> 'sender' = ?1 ORDER BY id`, f.id, inJSON(f.id))
	return err
}

func (f *traceFinder) runs() error {
	runs, err := all(f.q, runColumns, selectRuns+`WHERE instr(record, ?) AND record ->> '$.trigger.asker.sender' = ?`, inJSON(f.id), f.id)
	for _, r := range runs {
		f.found.Runs = append(f.found.Runs, r.ID)
		if r.Status == RunRunning {
			f.found.RunningRuns++
		}
	}
	return err
}

// turns also finds those of the sender's runs, and those in which the owner's
// /retry or /move repeated the sender's words.
func (f *traceFinder) turns() (err error) {
	f.found.Turns, err = f.ids(`SELECT id FROM turns WHERE conversation = ?2 OR instr(record, ?3) AND record ->> 'sender' = ?2
		UNION SELECT id FROM turns WHERE conversation = '' AND record ->> 'run' IN (SELECT value FROM json_each(?4))
		UNION SELECT turn FROM messages, json_each(nullif(plan, ''), '$.repeats') AS repeated
			WHERE conversation IN (SELECT conversation FROM `+inGroups+`) AND turn != 0 AND repeated.value IN `+idList+`
		ORDER BY 1`, asJSON{f.found.Messages}, f.id, inJSON(f.id), asJSON{f.found.Runs})
	return err
}

func (f *traceFinder) sends() (err error) {
	f.found.Sends, err = f.ids(`WITH posts (post) AS (
			SELECT record ->> 'post' FROM turns WHERE id IN (SELECT value FROM json_each(?3))
			UNION SELECT record ->> 'post' FROM notices WHERE run IN (SELECT value FROM json_each(?4)))
		SELECT id FROM sends WHERE conversation = ?2 OR conversation IN (SELECT conversation FROM `+inGroups+`)
			AND (conversation, body ->> 'in_reply_to') IN (SELECT conversation, external_id FROM `+inGroups+`)
		UNION SELECT id FROM sends WHERE post IN posts
		UNION SELECT id FROM sends WHERE post IN (SELECT detail FROM sends WHERE post IN posts AND state = 'merged')
		ORDER BY 1`, asJSON{f.found.Messages}, f.id, asJSON{f.found.Turns}, asJSON{f.found.Runs})
	if err != nil {
		return err
	}
	f.found.Files, err = all(f.q, itself[string], `SELECT body ->> 'client_id' FROM sends
		WHERE id IN `+idList+` AND state = 'waiting' AND body ->> 'file' != ''`, asJSON{f.found.Sends})
	return err
}

func (f *traceFinder) own() (err error) {
	if f.found.Sessions, err = f.ids(`SELECT id FROM sessions WHERE conversation = ?`, f.id); err != nil {
		return err
	}
	f.found.Reminders, err = f.ids(`SELECT id FROM reminders WHERE conversation = ?`, f.id)
	return err
}

// passage is a text in a row, with the conversation or session that it belongs to.
type passage struct {
	row   int64
	place string
	text  string
}

func (f *traceFinder) passages(query string, args ...any) ([]passage, error) {
	return all(f.q, func(p *passage) []any { return []any{&p.row, &p.place, &p.text} }, query, args...)
}

// repeating returns the rows of those copies that have the start of an original
// from the same place, or are a part of one.
func repeating(copies, originals []passage) (rows []int64) {
	const startLength = 40 // a quote or a history may have cut the rest
	texts, starts := map[string][]string{}, map[string][]string{}
	for _, o := range originals {
		firstLine, _, _ := strings.Cut(strings.TrimSpace(o.text), "\n")
		if start := []rune(firstLine); len(start) > 0 {
			texts[o.place] = append(texts[o.place], o.text)
			starts[o.place] = append(starts[o.place], string(start[:min(len(start), startLength)]))
		}
	}
	for _, c := range copies {
		hasStart := func(start string) bool { return strings.Contains(c.text, start) }
		isPart := func(text string) bool { return c.text != "" && strings.Contains(text, c.text) }
		if slices.ContainsFunc(starts[c.place], hasStart) || slices.ContainsFunc(texts[c.place], isPart) {
			rows = append(rows, c.row)
		}
	}
	return rows
}

// quotes finds others' messages that quote the sender, or an answer to them.
func (f *traceFinder) quotes() error {
	originals, err := f.passages(`SELECT id, conversation, coalesce(body ->> 'text', '') FROM `+inGroups+`
		UNION ALL SELECT id, conversation, coalesce(body ->> 'text', '') FROM sends WHERE id IN (SELECT value FROM json_each(?2))`,
		asJSON{f.found.Messages}, asJSON{f.found.Sends})
	if err != nil {
		return err
	}
	copies, err := f.passages(`SELECT id, conversation, coalesce(nullif(plan, '') ->> 'quoted', body ->> '$.quote.text', '') FROM messages
		WHERE conversation IN (SELECT conversation FROM `+inGroups+`) AND id NOT IN `+idList+` AND instr(body, '"quote":')`, asJSON{f.found.Messages})
	f.found.quoting = repeating(copies, originals)
	return err
}

// prompts finds others' turns that were given such a quote, or the sender's turns as history.
func (f *traceFinder) prompts() error {
	quoted, err := f.ids(`SELECT turn FROM messages WHERE id IN `+idList+` AND turn != 0`, asJSON{f.found.quoting})
	if err != nil {
		return err
	}
	const shared = `turns WHERE id IN ` + idList + ` AND conversation NOT IN ('', ?2)`
	originals, err := f.passages(`SELECT id, session, coalesce(record ->> 'text', '') FROM `+shared+`
		UNION ALL SELECT id, session, coalesce(record ->> 'answer', '') FROM `+shared, asJSON{f.found.Turns}, f.id)
	if err != nil {
		return err
	}
	copies, err := f.passages(`SELECT id, session, record ->> 'prompt' FROM turns
		WHERE (conversation, session) IN (SELECT conversation, session FROM `+shared+`)
		AND id NOT IN `+idList+` AND record ->> 'prompt' != ''`, asJSON{f.found.Turns}, f.id)
	f.found.prompted = append(quoted, repeating(copies, originals)...)
	slices.Sort(f.found.prompted)
	f.found.prompted = slices.Compact(f.found.prompted)
	return err
}

// mentions finds what others were sent that has the sender's id, such as the
// request with their first words. An answer that still waits is left to go out.
func (f *traceFinder) mentions() error {
	sends, err := f.passages(`SELECT id, conversation, coalesce(body ->> 'text', '') FROM sends
		WHERE instr(body, ?2) AND id NOT IN `+idList+` AND NOT (state = 'waiting' AND body ->> 'purpose' = 'answer')`,
		asJSON{f.found.Sends}, inJSON(f.id))
	whole := regexp.MustCompile(regexp.QuoteMeta(strings.ToValidUTF8(f.id, "\ufffd")) + `([^\w@.-]|\.?$|\.\s)`) // not the start of a longer id
	for _, s := range sends {
		if whole.MatchString(s.text) {
			f.found.mentioning = append(f.found.mentioning, s.row)
		}
	}
	return err
}

// QueuedFrom lists the queued messages that a sender wrote, or that were written in a group.
func (q *queries) QueuedFrom(c chat.Conversation) ([]Message, error) {
	return all(q, messageColumns, selectMessages+`INDEXED BY messages_open
		WHERE state != 'done' AND state = 'queued' AND ? IN (conversation, body ->> 'sender') ORDER BY id`, c.String())
}
