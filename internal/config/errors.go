package config

import (
	"fmt"
	"strings"

	"wegate/internal/util/i18n"
)

// maxProblems is how many problems an Error's text lists.
const maxProblems = 20

// Error is all that is wrong with a config, in file order. It holds no secret.
type Error struct{ Problems []Problem }

// Problem is one mistake or warning, with its remedy.
type Problem struct {
	Path string
	Line int
	Err  error
}

func (p Problem) Error() string { return fmt.Sprintf("%s:%d: %v", p.Path, p.Line, p.Err) }
func (p Problem) Unwrap() error { return p.Err }

func (e *Error) Error() string { return e.In(i18n.English) }

// In lists the problems in a language.
func (e *Error) In(l i18n.Language) string {
	var lines []string
	for i, p := range e.Problems {
		if i == maxProblems {
			lines = append(lines, l.Say(sayMoreProblems, len(e.Problems)-i))
			break
		}
		lines = append(lines, l.Explain(p))
	}
	return strings.Join(lines, "\n")
}

func errorAt(path string, line int, text i18n.Text) error {
	return &Error{Problems: []Problem{{path, line, text.Err()}}}
}

// suggest is the remedy for a name that is not among the known ones.
func suggest(name string, known []string) i18n.Text {
	if len(known) == 0 {
		return sayNoneDefined.With()
	}
	best, distance := nearest(name, known)
	if distance <= max(1, len([]rune(name))/3) {
		return sayDidYouMean.With(best)
	}
	if len(known) > 24 {
		return sayNearest.With(best)
	}
	return sayNearestOf.With(best, strings.Join(known, ", "))
}

func nearest(name string, known []string) (best string, distance int) {
	a := []rune(strings.ToLower(name))
	a = a[:min(len(a), maxNameLength)]
	for i, k := range known {
		if d := editDistance(a, []rune(strings.ToLower(k))); i == 0 || d < distance {
			best, distance = k, d
		}
	}
	return best, distance
}

// editDistance counts a swap of two neighbours as one slip.
func editDistance(a, b []rune) int {
	older, last, row := make([]int, len(b)+1), make([]int, len(b)+1), make([]int, len(b)+1)
	for j := range last {
		last[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			cost := 1
			if a[i] == b[j] {
				cost = 0
			}
			row[j+1] = min(last[j+1]+1, row[j]+1, last[j]+cost)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, last, row = last, row, older
	}
	return last[len(b)]
}
