// Package search finds notes by their words. It scans the folders each time, so
// there is no index to build or to go stale.
package search

import (
	"bytes"
	"cmp"
	"context"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"wegate/internal/util/i18n"
)

// The limits of a query.
const (
	maxWords      = 32
	maxQueryRunes = 500
)

// Why a query is refused.
var (
	ErrNoWords = i18n.Errorf(sayNoWords)
	ErrTooLong = i18n.Errorf(sayTooLong, maxWords, maxQueryRunes)
)

// Query says which notes are wanted.
type Query struct {
	// Words are set off by spaces, and each must occur. There may be none if a date is given.
	Words string
	// Since and Before bound a note's date, unless they are zero.
	Since, Before time.Time
	Limit         int            // at least 1
	Zone          *time.Location // of the dates in notes
}

// Hit is a note that was found.
type Hit struct {
	Project string    `json:"project"`
	Path    string    `json:"path"` // from the project's root, with slashes
	Excerpt string    `json:"excerpt"`
	Date    time.Time `json:"date"`

	score int
}

// Day returns the note's date as it is shown.
func (h Hit) Day() string { return h.Date.Format(time.DateOnly) }

// Result is what a search found.
type Result struct {
	Hits   []Hit // the best, in order
	Total  int   // notes that match
	Unread int   // notes and folders that could not be read
}

// Find searches the folders.
func Find(ctx context.Context, folders []Folder, q Query) (Result, error) {
	var words [][]byte
	for word := range strings.FieldsSeq(Unquote(q.Words)) {
		words = append(words, bytes.Fields(fold(Unquote(word)))...)
	}
	switch {
	case len(words) > maxWords || utf8.RuneCountInString(q.Words) > maxQueryRunes:
		return Result{}, ErrTooLong
	case len(words) == 0 && q.Since.IsZero() && q.Before.IsZero():
		return Result{}, ErrNoWords
	}
	var parts []*Result
	unread, err := scan(ctx, folders, func() func(*note) {
		part, m := &Result{}, newMatcher(words)
		parts = append(parts, part)
		return func(n *note) { part.consider(n, m, q) }
	})
	result := Result{Hits: []Hit{}, Unread: unread}
	for _, part := range parts {
		result.Total += part.Total
		result.Hits = append(result.Hits, part.Hits...)
	}
	slices.SortFunc(result.Hits, byRank)
	result.Hits = result.Hits[:min(len(result.Hits), q.Limit)]
	return result, err
}

// Unquote takes off the Chinese quotation or title marks that enclose text.
func Unquote(text string) string {
	for _, marks := range [][2]string{{"“", "”"}, {"「", "」"}, {"《", "》"}} {
		rest, opens := strings.CutPrefix(text, marks[0])
		inside, after, closes := strings.Cut(rest, marks[1])
		if opens && closes && after == "" {
			return inside
		}
	}
	return text
}

// consider counts a note that matches, and keeps it if it is among the best.
func (r *Result) consider(n *note, m *matcher, q Query) {
	score, ok := m.score(n)
	if !ok {
		return
	}
	hit := Hit{Project: n.folder.Project, Path: n.path(), Date: n.date(q.Zone), score: score}
	if hit.Date.Before(q.Since) || !q.Before.IsZero() && !hit.Date.Before(q.Before) {
		return
	}
	r.Total++
	if place, _ := slices.BinarySearchFunc(r.Hits, hit, byRank); place < q.Limit {
		hit.Excerpt = m.excerpt(n)
		r.Hits = slices.Insert(r.Hits[:min(len(r.Hits), q.Limit-1)], place, hit)
	}
}

func byRank(a, b Hit) int {
	return cmp.Or(cmp.Compare(b.score, a.score), b.Date.Compare(a.Date), strings.Compare(a.Path, b.Path), strings.Compare(a.Project, b.Project))
}

// Sourced is a note with the property "source".
type Sourced struct {
	Path   string // from the folder's root, with slashes
	Source string
	Tags   string // the property "tags", with spaces between its items
}

// Sources returns the notes in dir that name their source, by path.
func Sources(ctx context.Context, dir string) ([]Sourced, error) {
	var mu sync.Mutex
	var found []Sourced
	visit := func(n *note) {
		properties, _ := splitFrontMatter(n.text)
		for _, source := range values(properties, "source") {
			mu.Lock()
			found = append(found, Sourced{Path: n.path(), Source: source, Tags: strings.Join(values(properties, "tags"), " ")})
			mu.Unlock()
		}
	}
	_, err := scan(ctx, []Folder{{Dir: dir}}, func() func(*note) { return visit })
	slices.SortFunc(found, func(a, b Sourced) int { return strings.Compare(a.Path, b.Path) })
	return found, err
}

var (
	sayNoWords = i18n.Phrase{ZH: "没有可搜索的词：请至少给一个", EN: "there are no words to look for: give at least one"}
	sayTooLong = i18n.Phrase{
		ZH: "搜索最多 %d 个词、%d 个字：请只写关键词",
		EN: "a search takes at most %d words and %d characters: give only the key words",
	}
)
