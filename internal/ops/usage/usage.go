// Package usage totals turns, tokens and cost.
package usage

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"time"

	"wegate/internal/access"
	"wegate/internal/chat"
	"wegate/internal/store"
	"wegate/internal/util/calendar"
	"wegate/internal/util/i18n"
)

// By is what totals are grouped by.
type By string

// The groupings.
const (
	Person  By = "person"
	Project By = "project"
	Agent   By = "agent"
	Day     By = "day"
)

// Groupings lists every By.
var Groupings = []By{Person, Project, Agent, Day}

// Row is the total of the turns that have one key and were paid in one currency,
// or whose cost is unknown. Its JSON is what `wegate usage --json` lists.
type Row struct {
	Key          string `json:"key"`
	Turns        int64  `json:"turns"`
	InputTokens  int64  `json:"input_tokens"`
	OutputTokens int64  `json:"output_tokens"`
	// Cost is nil if it is unknown. It is 0, with no Currency, if no model was used.
	Cost     *float64 `json:"cost"`
	Currency string   `json:"currency"`
}

// The keys of turns that have no person, or no agent.
const (
	jobPrefix = "job:"
	erasedKey = "(erased)"
	noAgent   = "(none)"
)

// never is later than any turn, also one from a clock that ran ahead.
var never = time.Date(9999, 1, 1, 0, 0, 0, 0, time.UTC)

// Totals sums up the ended turns, of chats and jobs, that started at or after
// since. Days come in their order, and other keys with the most tokens first.
func Totals(st *store.Store, rules *access.Rules, by By, since time.Time) ([]Row, error) {
	if !slices.Contains(Groupings, by) {
		return nil, i18n.Errorf(sayBadGrouping, by)
	}
	if by == Day {
		return daily(st, rules, since)
	}
	parts, err := st.Usage(since, never)
	if err != nil {
		return nil, err
	}
	groups, tokens := map[string][]store.Usage{}, map[string]int64{}
	for _, u := range parts {
		key := keyOf(rules, by, u)
		groups[key] = append(groups[key], u)
		tokens[key] += u.InputTokens + u.OutputTokens
	}
	keys := slices.SortedFunc(maps.Keys(groups), func(a, b string) int {
		return cmp.Or(cmp.Compare(tokens[b], tokens[a]), cmp.Compare(a, b))
	})
	rows := []Row{}
	for _, key := range keys {
		rows = append(rows, Sum(rules.Config, key, groups[key])...)
	}
	return rows, nil
}

func keyOf(rules *access.Rules, by By, u store.Usage) string {
	switch {
	case by == Project:
		return u.Project
	case by == Agent:
		return cmp.Or(u.Agent, noAgent)
	case u.Job != "":
		return jobPrefix + u.Job
	case u.Sender == chat.Conversation{}:
		return erasedKey
	}
	name := rules.NameOrID(u.Sender)
	if found, _ := rules.Find(name); found != u.Sender { // someone else has the name too
		return rules.NameAndID(u.Sender)
	}
	return name
}

func daily(st *store.Store, rules *access.Rules, from time.Time) ([]Row, error) {
	rows := []Row{}
	for {
		first, err := st.NextUsage(from)
		if errors.Is(err, store.ErrNotFound) {
			return rows, nil
		} else if err != nil {
			return nil, err
		}
		first = first.In(rules.Location)
		from = calendar.DayStart(first, 1)
		parts, err := st.Usage(first, from)
		if err != nil {
			return nil, err
		}
		rows = append(rows, Sum(rules.Config, first.Format(time.DateOnly), parts)...)
	}
}

var sayBadGrouping = i18n.Phrase{
	ZH: "不能按 %q 汇总：可以用 person、project、agent 或 day",
	EN: "usage cannot be totalled by %q: use person, project, agent or day",
}
