package changes

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// maxMerged is the size of the largest file from which a part is taken out.
const maxMerged = 4 << 20

var errConflict = errors.New("both changed the same lines")

// mergeVersions makes in now the change that leads from one version to another.
func (s *Service) mergeVersions(from, to version, now string) (string, error) {
	base, err := s.text(from)
	if err != nil {
		return "", err
	}
	target, err := s.text(to)
	if err != nil {
		return "", err
	}
	return merge(base, target, now)
}

// text returns a version's content. A file that does not exist is empty.
func (s *Service) text(v version) (string, error) {
	if !v.exists {
		return "", nil
	}
	id := parseID(v.id)
	if info, err := os.Stat(s.store.path(id)); !v.mode.IsRegular() || err == nil && info.Size() > maxMerged {
		return "", errConflict
	}
	var text strings.Builder
	err := s.store.copyTo(&text, id)
	return text.String(), err
}

func (s *Service) keepText(text string) (contentID, error) {
	return s.store.put(strings.NewReader(text), s.opts.MaxFile, lastRoom)
}

// edit replaces the lines of a text from start up to end.
type edit struct {
	start, end int
	lines      []string
}

func (e edit) onlyAdds() bool { return e.start == e.end }

// merge makes in now the change that leads from base to target. It works on
// whole lines, and keeps every line that now has and base has not.
func merge(base, target, now string) (string, error) {
	if strings.Contains(base+target+now, "\x00") {
		return "", errConflict
	}
	newline := "\n"
	if strings.Contains(now, "\r\n") {
		newline = "\r\n"
	}
	lines := splitLines(base, newline)
	theirs := editsBetween(lines, splitLines(now, newline))
	edits := slices.Clone(theirs)
	for _, ours := range editsBetween(lines, splitLines(target, newline)) {
		if slices.ContainsFunc(theirs, func(e edit) bool { return e.includes(ours) }) {
			continue
		}
		if slices.ContainsFunc(theirs, ours.conflictsWith) {
			return "", errConflict
		}
		edits = slices.Insert(edits, 0, ours) // where both add at one place, ours came first
	}
	merged := applyEdits(lines, edits)
	ending := now
	if !slices.ContainsFunc(theirs, func(e edit) bool { return e.end == len(lines) }) && endsLine(now) == endsLine(base) {
		ending = target // nobody else has touched the end
	}
	if !endsLine(ending) {
		merged = strings.TrimSuffix(merged, newline)
	}
	if json.Valid([]byte(now)) && json.Valid([]byte(target)) && !json.Valid([]byte(merged)) {
		return "", errConflict
	}
	return merged, nil
}

func endsLine(text string) bool { return text == "" || strings.HasSuffix(text, "\n") }

// splitLines ends the last line too, so that adding below it does not change it.
func splitLines(text, newline string) []string {
	if !endsLine(text) {
		text += newline
	}
	return slices.Collect(strings.Lines(text))
}

func editsBetween(before, after []string) (edits []edit) {
	// Left to itself, the diff may pair a blank line with one that was added later.
	same := 0
	for same < min(len(before), len(after)) && before[same] == after[same] {
		same++
	}
	before, after = before[same:], after[same:]
	for _, d := range lcs.DiffLines(before, after) {
		edits = append(edits, edit{same + d.Start, same + d.End, after[d.ReplStart:d.ReplEnd]})
	}
	return edits
}

// includes reports whether e has made the other edit already.
func (e edit) includes(other edit) bool {
	if e.start != other.start || e.end != other.end {
		return false
	}
	if e.onlyAdds() && len(e.lines) > len(other.lines) {
		return slices.Equal(e.lines[:len(other.lines)], other.lines)
	}
	return slices.Equal(e.lines, other.lines)
}

// conflictsWith reports whether both edits touch one line. Lines that were
// added among those that e only removes are no obstacle.
func (e edit) conflictsWith(theirs edit) bool {
	overlap := e.start < theirs.end && theirs.start < e.end
	return overlap && (len(e.lines) > 0 || !theirs.onlyAdds())
}

func applyEdits(lines []string, edits []edit) string {
	removed := make([]bool, len(lines))
	added := make([][]string, len(lines)+1)
	// What is added above a line comes before what replaces that line.
	for _, adding := range []bool{true, false} {
		for _, e := range edits {
			if e.onlyAdds() != adding {
				continue
			}
			added[e.start] = append(added[e.start], e.lines...)
			for i := e.start; i < e.end; i++ {
				removed[i] = true
			}
		}
	}
	var text strings.Builder
	for i := range added {
		text.WriteString(strings.Join(added[i], ""))
		if i < len(lines) && !removed[i] {
			text.WriteString(lines[i])
		}
	}
	return text.String()
}
