// Package words has the phrases and wrappers that package caller uses.
package words

import (
	"cmp"
	"sync"

	"wegate/internal/util/i18n"
)

var (
	None    = i18n.Phrase{ZH: "没有", EN: "none"}
	Name    = i18n.Phrase{ZH: "名字 %s", EN: "name %s"}
	Count   = i18n.Phrase{ZH: "%d 个", EN: "%d of them"}
	Swapped = i18n.Phrase{ZH: "%[2]d 个 %[1]s", EN: "%s: %d"}
	Crossed = i18n.Phrase{ZH: "%d 个 %s", EN: "%s: %d"}
	Second  = i18n.Phrase{ZH: "%[2]s", EN: "%[2]s"}
	Wrapped = i18n.Phrase{ZH: "失败：%w", EN: "failed: %w"}
	Percent = i18n.Phrase{ZH: "100%", EN: "100%%"}

	OnlyEnglish = i18n.Phrase{EN: "alone"}               // want `no constant text for ZH`
	Unkeyed     = i18n.Phrase{"中文", ""}                  // want `no constant text for EN`
	Built       = i18n.Phrase{ZH: "中文", EN: cmp.Or("a")} // want `no constant text for EN`

	ByNumber = map[int]i18n.Phrase{1: Name, 2: Count}
	Rows     = []struct{ Words i18n.Phrase }{{Name}, {Words: Count}}
	ByKey    = sync.OnceValue(func() map[string]i18n.Phrase {
		return map[string]i18n.Phrase{"name": Name, "count": {ZH: "%d 个", EN: "%d in all"}, "rest": {ZH: "其余", EN: "the rest"}}
	})
)

type Speaker interface {
	Speak(p i18n.Phrase, args ...any)
}

type Chooser interface{ Choose() i18n.Phrase }

func Tell(to string, p i18n.Phrase, args ...any) error { return i18n.Errorf(p, args...) }

func TellOwner(p i18n.Phrase, args ...any) error { return Tell("owner", p, args...) }

func TellOfName(p i18n.Phrase) string { return i18n.English.Say(p, "name") } // want `%d does not fit`

func Choose(many bool) (p i18n.Phrase, ok bool) {
	if many {
		return Count, true
	}
	p = Name
	return
}

func SayKey(key string, args ...any) string { return i18n.English.Say(ByKey()[key], args...) }

func Prepends(p i18n.Phrase, args ...any) {
	args = append([]any{1}, args...)
	p.With(args...) // want `cannot follow the arguments`
}

func Substitutes(p i18n.Phrase, args ...any) {
	Name.With(args...) // want `cannot follow the arguments`
}

type Later struct {
	phrase i18n.Phrase
	args   []any
}

func (l Later) Say() string { return i18n.English.Say(l.phrase, l.args...) } // want `cannot follow the arguments`
