package routing

import (
	"cmp"
	"slices"

	"golang.org/x/text/unicode/norm"

	"wegate/internal/util/i18n"
)

// Shadow is a keyword of one project that a keyword or pattern of another takes
// messages from.
type Shadow struct {
	Project, Keyword     string // the one that loses
	ByProject, ByKeyword string // the one that wins; for a pattern, the text it found
	// Total says that Keyword loses even as a whole message. Otherwise it is a part
	// of ByKeyword, and loses only where that longer one occurs.
	Total bool
}

// String describes the shadow and its remedy.
func (s Shadow) String() string { return s.Err().Error() }

// Err is String as an error.
func (s Shadow) Err() error {
	if s.Total {
		return i18n.Advise(sayNeverWins.With(s.Keyword, s.Project, s.ByProject, s.ByKeyword), sayNeverWinsRemedy.With())
	}
	return i18n.Advise(sayPartOfLonger.With(s.Keyword, s.Project, s.ByKeyword, s.ByProject), sayPartOfLongerRemedy.With())
}

// Shadows reports the keywords that shadow one another in a conversation that
// reaches every project, sorted by the losing project and keyword.
func (t *Table) Shadows() []Shadow {
	var found []Shadow
	for _, keywords := range t.keywords {
		for _, k := range keywords {
			if h := t.search(k.word, visitor{ownerDirect: true}); h.project != nil && h.project != k.project {
				found = append(found, Shadow{k.project.name, k.word, h.project.name, h.matched, true})
				continue
			}
			for _, part := range t.partsOf(k) {
				found = append(found, Shadow{part.project.name, part.word, k.project.name, k.word, false})
			}
		}
	}
	slices.SortFunc(found, func(a, b Shadow) int {
		return cmp.Or(cmp.Compare(a.Project, b.Project), cmp.Compare(a.Keyword, b.Keyword),
			cmp.Compare(a.ByProject, b.ByProject), cmp.Compare(a.ByKeyword, b.ByKeyword))
	})
	return slices.Compact(found)
}

// partsOf returns the shorter keywords of other projects that occur in k.
func (t *Table) partsOf(k keyword) []keyword {
	var parts []keyword
	p := newProse(norm.NFKC.String(k.word))
	for i, r := range p.text {
		for _, part := range t.keywords[r] {
			if part.project != k.project && len(part.folded) < len(k.folded) && part.occursAt(&p, i) {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

var (
	sayNeverWins = i18n.Phrase{
		ZH: "项目 %[2]s 的关键词 %[1]q 在项目 %[3]s 可用时永远不会生效，因为后者也能匹配 %[4]q",
		EN: "keyword %q of project %s never wins where project %s is in reach, which also matches %q",
	}
	sayNeverWinsRemedy = i18n.Phrase{ZH: "请删掉或改写其中一个", EN: "remove or reword one of them"}
	sayPartOfLonger    = i18n.Phrase{
		ZH: "项目 %[2]s 的关键词 %[1]q 是 %[3]q 的一部分，所以含有后者的消息会交给项目 %[4]s",
		EN: "keyword %q of project %s is part of %q, so messages with that go to project %s",
	}
	sayPartOfLongerRemedy = i18n.Phrase{ZH: "如果这不是你想要的，请改写其中一个", EN: "reword one if that is not meant"}
)
