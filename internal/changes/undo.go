package changes

import (
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"wegate/internal/util/i18n"
)

// Outcome is what an undo or redo did about one file.
type Outcome string

// The outcomes. Only the first two touch the file.
const (
	Restored      Outcome = "restored"
	Removed       Outcome = "removed"
	Unneeded      Outcome = "unneeded"     // it was in that state already
	EditedSince   Outcome = "edited_since" // it is no longer as the receipt has it
	NeedsName     Outcome = "needs_name"   // it is Overlapped, and was not named
	NoSnapshot    Outcome = "no_snapshot"  // it is NotUndoable
	Expired       Outcome = "expired"
	NotDownloaded Outcome = "not_downloaded"
	Failed        Outcome = "failed"
	Ambiguous     Outcome = "ambiguous"      // the name fits several files
	NotOnReceipt  Outcome = "not_on_receipt" // Path is the name as it was given
)

// Report is what an undo or redo did. It can be stored as JSON.
type Report struct {
	Files []Result `json:"files,omitempty"`
}

// Result is one file in a Report.
type Result struct {
	Path    string  `json:"path"`
	Outcome Outcome `json:"outcome"`
	Cause   string  `json:"cause,omitempty"` // why it Failed
}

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
	return !slices.ContainsFunc(r.Files, func(f Result) bool {
		return f.Outcome != Restored && f.Outcome != Removed && f.Outcome != Unneeded
	})
}

// Text lists the files, with a line for each outcome.
func (r Report) Text(lang i18n.Language) string {
	if len(r.Files) == 0 {
		return lang.Say(sayNoFiles)
	}
	var lines []string
	for _, say := range sayOutcomes {
		var names []string
		for _, f := range r.Files {
			if f.Outcome == say.outcome && f.Cause != "" {
				names = append(names, shown(f.Path)+" ("+f.Cause+")")
			} else if f.Outcome == say.outcome {
				names = append(names, shown(f.Path))
			}
		}
		if len(names) > 0 {
			lines = append(lines, lang.Say(say.phrase, list(lang, names, namesInReport)))
		}
	}
	return strings.Join(lines, "\n")
}

// Undo puts the receipt's files back as they were before: all of them, or those
// named by path or base name. The error is for the folder as a whole; what
// became of each file is in the report.
func (s *Service) Undo(r Receipt, names ...string) (Report, error) {
	return s.Redo(r.reversed(), names...)
}

// Redo reverses Undo, under the same rules.
func (s *Service) Redo(r Receipt, names ...string) (Report, error) {
	chosen, refused := choose(r.Files, names)
	results, err := s.restore(r, chosen, len(names) == 0, nil)
	return Report{Files: append(results, refused...)}, err
}

func choose(files []Change, names []string) (chosen []Change, refused []Result) {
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

// lookUp returns the files that fit a name best: exactly, then as people type it.
func lookUp(files []Change, name string) (found []int) {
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
