package routing

import (
	"cmp"
	"fmt"
	"slices"

	"golang.org/x/text/unicode/norm"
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
func (s Shadow) String() string {
	if s.Total {
		return fmt.Sprintf("keyword %q of project %s never wins where project %s is in reach, which also matches %q; remove or reword one of them",
			s.Keyword, s.Project, s.ByProject, s.ByKeyword)
	}
	return fmt.Sprintf("keyword %q of project %s is part of %q, so messages with that go to project %s; reword one if that is not meant",
		s.Keyword, s.Project, s.ByKeyword, s.ByProject)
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
