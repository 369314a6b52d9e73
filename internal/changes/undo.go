package changes

import (
	"context"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
)

// Outcome is what an undo or redo did about one file.
type Outcome string

// The outcomes. Only the first three write anything.
const (
	Restored      Outcome = "restored"
	Removed       Outcome = "removed"
	Beside        Outcome = "beside"       // the file was left, and the version written next to it
	Unneeded      Outcome = "unneeded"     // it was in that state already
	EditedSince   Outcome = "edited_since" // someone else has changed the same lines
	NeedsName     Outcome = "needs_name"   // it is Overlapped, and was not named
	NoSnapshot    Outcome = "no_snapshot"  // it is NotUndoable
	HoldsMoved    Outcome = "holds_moved"  // the turn moved into it something that cannot go back
	Database      Outcome = "database"
	Unsure        Outcome = "unsure" // a run that was cut off may have written it
	Expired       Outcome = "expired"
	NotDownloaded Outcome = "not_downloaded"
	Failed        Outcome = "failed"
	Ambiguous     Outcome = "ambiguous"      // the name fits several files
	NotOnReceipt  Outcome = "not_on_receipt" // Path is the name as it was given
)

// Report is what an undo or redo did. It can be stored as JSON.
type Report struct {
	Files []Result `json:"files,omitempty"`
	// Done is the receipt of the undo itself. [Service.Reverse] takes it.
	Done Receipt `json:"done,omitzero"`
}

// Result is one file in a Report.
type Result struct {
	Path    string  `json:"path"`
	Outcome Outcome `json:"outcome"`
	Cause   string  `json:"cause,omitempty"` // why it Failed, or the name of the copy Beside it
	Err     error   `json:"-"`               // why it Failed, until the report is stored
	// Merged says that it was Restored in part, around what others have written.
	Merged bool `json:"merged,omitempty"`
}

// Succeeded reports whether the file is now in the state that was asked for.
func (f Result) Succeeded() bool {
	return f.Outcome == Restored || f.Outcome == Removed || f.Outcome == Unneeded
}

// Passing reports whether a later try may do what this one could not.
func (f Result) Passing() bool { return f.Outcome == Failed || f.Outcome == NotDownloaded }

// Touched returns how many files were restored or removed.
func (r Report) Touched() (n int) {
	for _, f := range r.Files {
		if f.Outcome == Restored || f.Outcome == Removed {
			n++
		}
	}
	return n
}

// Complete reports whether every file is now in the state that was asked for.
func (r Report) Complete() bool {
	return !slices.ContainsFunc(r.Files, func(f Result) bool { return !f.Succeeded() })
}

// Text lists the files, with a line for each outcome.
func (r Report) Text(lang i18n.Language) string {
	if len(r.Files) == 0 {
		return lang.Say(sayNoFiles)
	}
	var lines []string
	addLine := func(phrase i18n.Phrase, outcome Outcome, merged bool) {
		var names []string
		for _, f := range r.Files {
			switch {
			case f.Outcome != outcome || f.Merged != merged:
			case f.Err != nil:
				names = append(names, shown(f.Path)+" ("+lang.Explain(f.Err)+")")
			case f.Cause != "":
				names = append(names, shown(f.Path)+" ("+f.Cause+")")
			default:
				names = append(names, shown(f.Path))
			}
		}
		if len(names) > 0 {
			lines = append(lines, lang.Say(phrase, list(lang, names, namesInReport)))
		}
	}
	addLine(sayMerged, Restored, true)
	for _, say := range sayOutcomes {
		addLine(say.phrase, say.outcome, false)
	}
	return strings.Join(lines, "\n")
}

// Undo takes the turn's part out of the receipt's files: all of them, or those
// named by path or base name. The error is for the folder as a whole; what
// became of each file is in the report.
func (s *Service) Undo(r Receipt, names ...string) (Report, error) {
	return s.apply(r.reversed(), names, restoreOptions{merge: true})
}

// UndoBeforeMove is like Undo, but leaves the attachments for the caller to take
// along. Reversing it brings them back too.
func (s *Service) UndoBeforeMove(r Receipt) (Report, error) {
	attachments := r.Attachments()
	report, err := s.Undo(r.Without(attachments))
	if err == nil {
		report.Done.Dir = r.Dir
		report.Done.Files = append(report.Done.Files, reverse(attachments.Files)...)
	}
	return report, err
}

// Reverse takes back an undo, given its report's Done. A version that no longer
// fits into its file is put beside it, so that it is never lost.
func (s *Service) Reverse(done Receipt, names ...string) (Report, error) {
	return s.apply(done.reversed(), names, restoreOptions{merge: true, beside: true})
}

// Redo makes the receipt's changes again, in files that are exactly as they were
// before them.
func (s *Service) Redo(r Receipt, names ...string) (Report, error) {
	return s.apply(r, names, restoreOptions{})
}

func (s *Service) apply(r Receipt, names []string, o restoreOptions) (Report, error) {
	o.whole = len(names) == 0
	chosen, refused := choose(r, names)
	if len(chosen) == 0 && len(r.Folders) == 0 {
		return Report{Files: refused}, nil
	}
	if err := s.checkBeforeRestoring(r); err != nil {
		return Report{}, err
	}
	// A restore that is given up must not go on when the folder comes back.
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	var report Report
	err := safefs.WhileAnswering(ctx, r.Dir, func() (err error) {
		report, err = s.restore(ctx, r, chosen, o)
		return err
	})
	if err != nil {
		return Report{}, err
	}
	report.Files = append(report.Files, refused...)
	return report, nil
}

func choose(r Receipt, names []string) (chosen []Change, refused []Result) {
	files := r.Files
	if len(names) > 0 {
		files = r.All()
	}
	picked := make([]bool, len(files))
	for _, name := range names {
		found := lookUp(files, name)
		switch len(found) {
		case 0:
			refused = append(refused, Result{Path: name, Outcome: NotOnReceipt})
		case 1:
			picked[found[0]] = true
		default:
			for _, i := range found {
				refused = append(refused, Result{Path: files[i].Path, Outcome: Ambiguous})
			}
		}
	}
	for i, c := range files {
		if picked[i] || len(names) == 0 && !c.Overlapped {
			chosen = append(chosen, c)
		} else if len(names) == 0 {
			refused = append(refused, Result{Path: c.Path, Outcome: NeedsName})
		}
	}
	return chosen, refused
}

// Has reports whether Undo would find a file of this name on the receipt.
func (r Receipt) Has(name string) bool {
	return len(lookUp(r.All(), name)) > 0
}

// quotationMarks are what people put around a file's name, wikilinks included.
const quotationMarks = "\"'`“”‘’「」『』《》[]"

// lookUp returns the files that fit a name, or else the name inside its quotation marks.
func lookUp(files []Change, name string) []int {
	if found := bestFits(files, name); len(found) > 0 {
		return found
	}
	return bestFits(files, strings.Trim(name, quotationMarks))
}

// bestFits returns the files that fit a name best: exactly, then as people type it.
func bestFits(files []Change, name string) (found []int) {
	typed := path.Clean(strings.ReplaceAll(nfc(strings.TrimSpace(name)), `\`, "/"))
	loosely := func(p string) bool {
		return strings.EqualFold(p, typed) || strings.EqualFold(p, typed+".md")
	}
	for _, fits := range []func(p string) bool{
		func(p string) bool { return p == name || shown(p) == name },
		func(p string) bool { return nfc(p) == typed },
		func(p string) bool { return loosely(nfc(p)) },
		func(p string) bool { return loosely(nfc(path.Base(p))) },
	} {
		for i, c := range files {
			if fits(c.Path) {
				found = append(found, i)
			}
		}
		if len(found) > 0 {
			break
		}
	}
	return found
}

func nfc(s string) string { return norm.NFC.String(s) }
