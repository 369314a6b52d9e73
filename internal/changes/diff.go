package changes

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"

	"wegate/internal/util/i18n"
	"wegate/internal/util/textfile"
)

const (
	maxDiffInput  = 1 << 20
	maxDiffOutput = 64 << 10
)

var (
	sayNoSnapshotToCompare = i18n.Phrase{ZH: "%s 没有快照，无法比较。", EN: "%s has no snapshot to compare."}
	sayTooLargeToCompare   = i18n.Phrase{ZH: "%s 太大，无法比较。", EN: "%s is too large to compare."}
	sayNotText             = i18n.Phrase{ZH: "%s 不是文本文件，无法比较。", EN: "%s is not text."}
	saySameText            = i18n.Phrase{ZH: "%s 的文字没有变化。", EN: "%s has no difference in its text."}
	sayDiffCut             = i18n.Phrase{ZH: "[共增加 %d 行、删除 %d 行，其余部分没有显示]", EN: "[lines in all: %d added, %d removed; the rest is left out]"}
)

// Comparison is how the text of a file changed.
type Comparison struct {
	// Unified is a unified diff, or with Cut its start. Where it is empty, Reason says why.
	Unified string
	Cut     bool
	Reason  i18n.Text
	// Added and Removed count the lines of the whole diff.
	Added, Removed int
}

// In gives the comparison as text, with a last line on what is missing from it.
func (c Comparison) In(lang i18n.Language) string {
	switch {
	case c.Unified == "":
		return c.Reason.In(lang) + "\n"
	case c.Cut:
		return c.Unified + "\n" + lang.Say(sayDiffCut, c.Added, c.Removed) + "\n"
	}
	return c.Unified
}

// Diff is Compare as English text, of at most 64 KiB.
func (s *Service) Diff(c Change) (string, error) {
	comparison, err := s.Compare(c)
	if err != nil {
		return "", err
	}
	if comparison.Unified == "" {
		return fmt.Sprintf("%s was %s. %s\n", c.Path, c.Kind, comparison.Reason), nil
	}
	return comparison.In(i18n.English), nil
}

// Compare compares a file's snapshots, unless it is binary, over 1 MiB or has
// none. The error wraps ErrExpired if a snapshot has gone.
func (s *Service) Compare(c Change) (Comparison, error) {
	if c.NotUndoable && !c.Mixed {
		return Comparison{Reason: sayNoSnapshotToCompare.With(c.Path)}, nil
	}
	labels := [2]string{"a/" + c.Path, "b/" + c.Path}
	var texts [2]string
	for i, id := range []string{c.Before, c.After} {
		if id == "" {
			labels[i] = "/dev/null"
			continue
		}
		if info, err := os.Stat(s.store.path(parseID(id))); err == nil && info.Size() > maxDiffInput {
			return Comparison{Reason: sayTooLargeToCompare.With(c.Path)}, nil
		}
		var data bytes.Buffer
		if err := s.Content(&data, id); err != nil {
			return Comparison{}, i18n.Errorf(sayCannotCompare, c.Path, err)
		}
		texts[i], _ = textfile.Decode(data.Bytes())
		if strings.ContainsRune(texts[i], 0) || !utf8.ValidString(texts[i]) {
			return Comparison{Reason: sayNotText.With(c.Path)}, nil
		}
	}
	unified := udiff.Unified(labels[0], labels[1], texts[0], texts[1])
	if unified == "" {
		return Comparison{Reason: saySameText.With(c.Path)}, nil
	}
	return comparisonOf(unified), nil
}

// comparisonOf counts the lines of a diff, and then cuts it: after a whole line,
// unless that would lose much of it.
func comparisonOf(unified string) Comparison {
	const room = maxDiffOutput - 200 // the rest is for the last line that In adds
	_, hunks, _ := strings.Cut(unified, "\n@@ -")
	c := Comparison{Unified: unified, Added: strings.Count(hunks, "\n+"), Removed: strings.Count(hunks, "\n-")}
	if len(unified) <= maxDiffOutput {
		return c
	}
	c.Cut = true
	c.Unified = strings.ToValidUTF8(unified[:room], "")
	if end := strings.LastIndexByte(c.Unified, '\n'); end > room/2 {
		c.Unified = c.Unified[:end+1]
	}
	return c
}

// Content writes the snapshot that a Change's Before or After names to w.
func (s *Service) Content(w io.Writer, id string) error {
	return s.store.copyTo(w, parseID(id))
}
