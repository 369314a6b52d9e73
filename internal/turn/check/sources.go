package check

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"wegate/internal/agent"
	"wegate/internal/figures"
	"wegate/internal/util/i18n"
	"wegate/internal/util/redact"
)

const (
	// maxSources is how many queries the line names: the last ones.
	maxSources = 3
	// maxQueryRunes is how much of each is shown.
	maxQueryRunes = 120
)

var (
	saySource      = i18n.Phrase{ZH: "来源：%s（%s）", EN: "Source: %s (%s)"}
	sayQuery       = i18n.Phrase{ZH: "`%s`，%s", EN: "`%s`, %s"}
	sayBetween     = i18n.Phrase{ZH: "；", EN: "; "}
	sayMoreQueries = i18n.Phrase{ZH: "另有 %d 次查询", EN: "%d more queries"}
	sayRows        = i18n.Phrase{ZH: "%d 行", EN: "%d rows"}
	sayOneRow      = i18n.Phrase{ZH: "1 行", EN: "1 row"}
	sayNoRows      = i18n.Phrase{ZH: "没有数据", EN: "no rows"}
	sayOutcome     = map[figures.Outcome]i18n.Phrase{
		figures.Cut:        {ZH: "只拿到了结果的开头", EN: "only the start of its result was captured"},
		figures.Failed:     {ZH: "查询出错", EN: "it failed"},
		figures.Uncaptured: {ZH: "没能拿到它的结果，无法据此核对", EN: "its result could not be captured, so it supports no figure"},
		figures.Echoed:     {ZH: "只是重复了命令里的数字", EN: "it only repeats numbers of the command"},
	}
	sayOtherDay = i18n.Phrase{ZH: "⚠️ 你问的是今天，但查询的是 %s 的数据。", EN: "⚠️ You asked about today, but the day that was queried is %s."}
)

// sourceLine names the queries with their arguments, their rows and the time of
// the last. It is empty if there are none.
func sourceLine(t Turn, queries []figures.Query) string {
	if len(queries) == 0 {
		return ""
	}
	lang := t.Config.Language
	unnamed := max(0, len(queries)-maxSources)
	var parts []string
	for _, q := range queries[unnamed:] {
		parts = append(parts, lang.Say(sayQuery, describeCall(q.Call, t.Project.Dir), describeResult(lang, q)))
	}
	parts = slices.Compact(parts)
	if unnamed > 0 {
		parts = append(parts, lang.Say(sayMoreQueries, unnamed))
	}
	at := cmp.Or(queries[len(queries)-1].Call.EndedAt, time.Now())
	return lang.Say(saySource, strings.Join(parts, lang.Say(sayBetween)), at.In(t.Config.Location).Format(i18n.TimeLayout))
}

// describeCall shows a call on one short line that a guest may read.
func describeCall(call agent.ToolCall, dir string) string {
	text := call.String()
	if call.Command == "" && len(call.Paths) == 0 && call.Arguments != "{}" {
		text += " " + call.Arguments
	}
	text = strings.ReplaceAll(text, dir+string(filepath.Separator), "")
	text = password().ReplaceAllString(redact.Error(text), "${1}${2}"+redact.Mark+"${3}")
	text = strings.Join(strings.Fields(strings.ReplaceAll(text, "`", "'")), " ")
	if runes := []rune(text); len(runes) > maxQueryRunes { // the condition of a query is at its end
		text = string(runes[:maxQueryRunes/2]) + "…" + string(runes[len(runes)-maxQueryRunes/2:])
	}
	return text
}

// password matches a password or token that a client is given. The groups are what
// stands around it.
var password = sync.OnceValue(func() *regexp.Regexp {
	introductions := []string{
		`(?i:password|passwd)"?(?:=|: ?| )`,
		`(?i:pwd|_pass|token|secret|api[_-]?key)"?(?:=|: ?)`,
		`(?i:--[\w-]*(?:token|secret|api-?key) |Authorization: \w+ )`,
		`\b(?:mysql|mariadb)\b[^|;]*? -p`,
		`\b(?:mongo|mongosh|sshpass)\b[^|;]*? -p ?`,
		`\bredis-cli\b[^|;]*? -a `,
		`\bsqlcmd\b[^|;]*? -P ?`,
		`\bcurl\b[^|;]*? (?:-u|--user) [^\s:]+:`,
	}
	return regexp.MustCompile(`(` + strings.Join(introductions, "|") + `)(?:"[^"]*"|'[^']*'|\S+)|(://[^/:\s]+:)[^\s@/]+(@)`)
})

func describeResult(lang i18n.Language, q figures.Query) string {
	switch {
	case q.Outcome != figures.Whole:
		return lang.Say(sayOutcome[q.Outcome])
	case q.Rows == 0:
		return lang.Say(sayNoRows)
	case q.Rows == 1:
		return lang.Say(sayOneRow)
	}
	return lang.Say(sayRows, q.Rows)
}

// dayWording is how a question and a query name a day.
type dayWording struct {
	today     *regexp.Regexp // in a question
	date      *regexp.Regexp // its groups are "<", the year, the month and the day
	yesterday *regexp.Regexp
	now       *regexp.Regexp // today, in a query
}

var days = sync.OnceValue(func() dayWording {
	return dayWording{
		today:     regexp.MustCompile(`(?i)今[天日]|\btoday\b`),
		date:      regexp.MustCompile(`((?:<|\\u003c) ?\\?['"])?\b(20\d\d)(?:[-/.年](\d\d?)[-/.月](\d\d?)|(\d\d)(\d\d)\b)`),
		yesterday: regexp.MustCompile(`(?i)\byesterday\b|昨[天日]|'now'(?:, ?'localtime')?, ?'-1 days?'`),
		now:       regexp.MustCompile(`(?i)\b(?:today|now|current_date|curdate)\b|今[天日]`),
	}
})

// otherDayLine warns if the question is about today, while every query names one
// other day. Otherwise it is empty.
func otherDayLine(lang i18n.Language, messages []agent.Message, queries []figures.Query, now time.Time) string {
	i := slices.IndexFunc(messages, func(m agent.Message) bool { return days().today.MatchString(m.Text) })
	if i < 0 {
		return ""
	}
	asked := cmp.Or(messages[i].SentAt, now) // "today" is the day on which it was written
	var queried []string
	for _, q := range queries {
		named := daysIn(q.Call.String()+" "+q.Call.Arguments, now)
		if len(named) == 0 && q.Call.Kind != agent.Read { // a file may only have told the agent how to query
			return ""
		}
		queried = append(queried, named...)
	}
	queried = slices.Compact(queried)
	if len(queried) != 1 || queried[0] == asked.Format(time.DateOnly) {
		return ""
	}
	return lang.Say(sayOtherDay, queried[0])
}

// daysIn returns the days that a query names, as 2026-06-02. The day after
// "<" only ends a range, and is left out.
func daysIn(query string, now time.Time) (named []string) {
	w := days()
	for _, match := range w.date.FindAllStringSubmatch(query, -1) {
		date, err := time.Parse("2006 1 2", match[2]+" "+match[3]+match[5]+" "+match[4]+match[6])
		if err == nil && match[1] == "" {
			named = append(named, date.Format(time.DateOnly))
		}
	}
	if w.yesterday.MatchString(query) {
		named = append(named, now.AddDate(0, 0, -1).Format(time.DateOnly))
	}
	if w.now.MatchString(w.yesterday.ReplaceAllString(query, "")) {
		named = append(named, now.Format(time.DateOnly))
	}
	return named
}
