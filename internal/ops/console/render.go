package console

import (
	"bytes"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"wegate/internal/ops/usage"
	"wegate/internal/util/i18n"
)

//go:embed templates assets
var files embed.FS

// templates are parsed on first use, so that no other command pays for them.
var templates = sync.OnceValue(func() map[i18n.Language]*template.Template {
	return map[i18n.Language]*template.Template{i18n.Chinese: parse(i18n.Chinese), i18n.English: parse(i18n.English)}
})

func parse(lang i18n.Language) *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"say":   func(key string, args ...any) string { return say(lang, key, args...) },
		"label": func(kind string, value any) string { return Label(lang, kind, fmt.Sprint(value)) },
		"badge": func(kind string, value any) badge {
			return badge{fmt.Sprint(value), Label(lang, kind, fmt.Sprint(value))}
		},
		"detail":  func(english string) string { return Detail(lang, english) },
		"explain": lang.Explain,
		"join":    strings.Join,
		"took":    func(from, to time.Time) string { return took(lang, to.Sub(from)) },
		"when":    func(t time.Time) string { return t.Format(i18n.TimeLayout) },
		"line":    func(text string) string { return oneLine(text, 140) },
		"cause":   func(r failedRecord) string { return r.ErrorIn(lang) },
		"brief":   func(text string) string { return oneLine(text, 40) },
		"whole":   func(text string) string { return whole(lang, text) },
		"cost":    func(row usage.Row) string { return costs(lang, row) },
		"costs":   func(rows []usage.Row) string { return costs(lang, rows...) },
		"comma":   humanize.Comma,
		"money":   money,
		"list":    func(items ...string) []string { return items },
	}).ParseFS(files, "templates/*.html"))
}

// render sends a whole page or none of it.
func render(w http.ResponseWriter, status int, name string, f frame) {
	var page bytes.Buffer
	if err := templates()[f.Lang].ExecuteTemplate(&page, name+".html", f); err != nil {
		http.Error(w, "wegate could not draw this page: "+err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = page.WriteTo(w) // the browser has gone
}

func say(lang i18n.Language, key string, args ...any) string {
	return lang.Say(phrases()[key], args...)
}

// Label names a stored value, such as a status, here and on the command line. One
// that has no phrase, as from a later wegate, stands for itself.
func Label(lang i18n.Language, kind, value string) string {
	if phrase, ok := phrases()[kind+"."+value]; ok {
		return lang.Say(phrase)
	}
	return value
}

// badge is a labelled state. The style sheet colours it by State.
type badge struct{ State, Label string }

// oneLine gives the first n characters of a text, without its line breaks.
func oneLine(text string, n int) string {
	const lookedAt = 1000
	return i18n.Clip(strings.Join(strings.Fields(i18n.Clip(text, lookedAt)), " "), n)
}

// maxShown is how many characters of one prompt, answer or output a page shows.
const maxShown = 200_000

func whole(lang i18n.Language, text string) string {
	if clipped := i18n.Clip(text, maxShown); clipped != text {
		return clipped + "\n\n" + say(lang, "text.cut")
	}
	return text
}

func took(lang i18n.Language, d time.Duration) string {
	switch {
	case d < time.Second:
		return say(lang, "took.ms", max(d, 0).Milliseconds())
	case d < time.Minute:
		return say(lang, "took.s", d.Seconds())
	}
	return say(lang, "took.min", d/time.Minute, d%time.Minute/time.Second)
}

// money writes a cost that agents reported. They report none rather than 0.
func money(usd float64) string {
	if usd == 0 {
		return "–"
	}
	return usage.Money(usd, usage.Dollars)
}

// failedRecord is a turn, a run or a step.
type failedRecord interface{ ErrorIn(i18n.Language) string }
