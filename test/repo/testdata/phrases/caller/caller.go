// Package caller uses phrases in every way that the check knows, right and wrong.
package caller

import (
	"cmp"
	"fmt"
	"html/template"
	"time"

	"wegate/internal/util/i18n"
	"wegate/test/repo/testdata/phrases/words"
)

func right(l i18n.Language, s words.Speaker, err error) {
	l.Say(words.None)
	l.Say(words.Name, err)
	l.Say(words.Name, time.Second)
	l.Say(words.Count, time.Second)
	l.Say(words.Name, words.Count.With(1))
	l.Say(words.Swapped, "a", 1)
	l.Say(words.ByKey()["count"], 1)
	i18n.Errorf(words.Wrapped, err)
	words.TellOwner(words.Name, "a")
	words.TellOfName(words.Name)
	words.SayKey("name", "a")
	words.SayKey(err.Error())
	s.Speak(words.Count, 1)
}

func wrongNumber(l i18n.Language) {
	l.Say(words.Name)             // want `too few`
	l.Say(words.None, 1)          // want `too many`
	l.Say(words.Swapped, "a")     // want `ZH: too few` want `EN: too few`
	l.Say(words.Second, "a", "b") // want `argument 1 is never printed`
	l.Say(words.Percent)          // want `ZH: a % has no verb`
}

func wrongType(l i18n.Language, unknown any, err error) {
	l.Say(words.Count, "a")           // want `%d does not fit argument 1, string`
	l.Say(words.Count, 1.5)           // want `%d does not fit argument 1, float64`
	l.Say(words.Count, err)           // want `%d does not fit argument 1, error`
	l.Say(words.Name, unknown)        // want `%s does not fit argument 1, any`
	l.Say(words.Name, nil)            // want `%s does not fit`
	l.Say(words.Crossed, "a", 1)      // want `ZH: %d does not fit` want `ZH: %s does not fit`
	l.Say(words.Swapped, 1, 1)        // want `ZH: %s does not fit` want `EN: %s does not fit`
	words.Name.With(1)                // want `%s does not fit`
	i18n.Errorf(words.Wrapped, "why") // want `%w needs an error`
}

func throughWrappers(l i18n.Language, s words.Speaker) {
	words.Tell("me", words.Name, 1) // want `%s does not fit`
	words.TellOwner(words.Name)     // want `too few`
	s.Speak(words.Count, "a")       // want `%d does not fit`
	say := l.Say
	say(words.Name) // want `too few`
	add := func(p i18n.Phrase, args ...any) { l.Say(p, args...) }
	add(words.None, 1)         // want `too many`
	words.SayKey("count", "a") // want `%d does not fit`
	words.SayKey("nowhere")    // want `no such phrase`
	words.SayKey(string(l), 1) // want `too many`
	words.TellOfName(words.Count)
}

func throughValues(l i18n.Language, n int) {
	p := words.Name
	if n > 1 {
		p = words.Count
	}
	l.Say(p, n) // want `%s does not fit`
	chosen, _ := words.Choose(n > 1)
	l.Say(chosen, "a")                        // want `%d does not fit`
	l.Say(chosen, n)                          // want `%s does not fit`
	l.Say(words.ByNumber[n], n)               // want `%s does not fit`
	l.Say(cmp.Or(words.Count, words.Name), n) // want `%s does not fit`
	for _, row := range words.Rows {
		l.Say(row.Words, "a") // want `%d does not fit`
		l.Say(row.Words, n)   // want `%s does not fit`
	}
}

func notFollowed(l i18n.Language, c words.Chooser, v any, ch chan i18n.Phrase, each func(i18n.Phrase)) {
	l.Say(c.Choose())             // want `cannot follow which phrase`
	l.Say(v.(i18n.Phrase))        // want `cannot follow which phrase`
	l.Say(<-ch)                   // want `cannot follow which phrase`
	ch <- words.Name              // want `cannot follow where`
	each(words.Name)              // want `cannot follow where`
	v = words.Name                // want `cannot follow where`
	_ = &words.Name               // want `cannot follow where`
	_ = words.Name.With           // want `cannot follow where`
	fmt.Printf(words.Name.EN)     // want `cannot follow where`
	l.Say(words.Name, words.None) // want `cannot follow where` want `%s does not fit`
	v = words.SayKey              // want `cannot follow the callers`
}

var functions = template.FuncMap{"say": func(key string, args ...any) string { return words.SayKey(key, args...) }}
