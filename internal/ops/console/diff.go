package console

import (
	"errors"
	"strings"

	"wegate/internal/changes"
)

// filesPerPage bounds a page, together with the limit on one diff.
const filesPerPage = 20

// receipt is one page of the files that changed.
type receipt struct {
	Files         []fileDiff
	Total         int
	Partial       bool
	Meanwhile     []changes.Change // the first few
	MoreMeanwhile bool
	First, Next   string // addresses of other pages, where they exist
}

type fileDiff struct {
	changes.Change
	changes.Comparison
	Index int
	Lines []diffLine
	Note  string // why there are no lines
}

type diffLine struct{ Kind, Sign, Text string }

func (s *Server) compare(v *visit, r changes.Receipt) (receipt, error) {
	skip, err := v.number("files")
	if err != nil {
		return receipt{}, err
	}
	page := receipt{Total: len(r.Files), Partial: r.Partial}
	page.Meanwhile = r.Meanwhile[:min(len(r.Meanwhile), filesPerPage)]
	page.MoreMeanwhile = len(r.Meanwhile) > filesPerPage
	from := int(min(skip, int64(page.Total)))
	to := min(from+filesPerPage, page.Total)
	if from > 0 {
		page.First = v.with("files", 0)
	}
	if to < page.Total {
		page.Next = v.with("files", int64(to))
	}
	// A service that watches no folder only reads: it neither adds nor sweeps.
	snapshots := changes.NewService(s.options.Home.Snapshots(), changes.Options{})
	for i, c := range r.Files[from:to] {
		comparison, err := snapshots.Compare(c)
		f := fileDiff{Change: c, Comparison: comparison, Index: from + i, Lines: parseDiff(comparison.Unified)}
		switch {
		case errors.Is(err, changes.ErrExpired):
			f.Note = say(v.lang, "diff.expired")
		case err != nil:
			f.Note = say(v.lang, "problem.read", err)
		case c.Database:
			f.Note = say(v.lang, "diff.database")
		case c.NotUndoable && !c.Mixed:
			f.Note = say(v.lang, "diff.no-snapshot")
		case len(f.Lines) == 0:
			f.Note = comparison.Reason.In(v.lang)
		}
		page.Files = append(page.Files, f)
	}
	return page, snapshots.Close()
}

// parseDiff sorts the lines of one file's unified diff.
func parseDiff(text string) (lines []diffLine) {
	_, hunks, found := strings.Cut(text, "\n@@ -")
	if !found {
		return nil
	}
	for line := range strings.Lines("@@ -" + hunks) {
		kind := "same"
		switch line[0] {
		case '+':
			kind = "added"
		case '-':
			kind = "removed"
		case '@':
			kind, line = "hunk", " "+line
		case '\\': // a remark on the last newline
			continue
		}
		lines = append(lines, diffLine{kind, line[:1], strings.TrimSuffix(line[1:], "\n")})
	}
	return lines
}
