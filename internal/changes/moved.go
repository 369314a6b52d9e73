package changes

import (
	"slices"
	"strings"
)

// holdBack returns which of the chosen changes must not be applied, because the
// turn moved text or a file there from a place to which it cannot go back. They
// would remove the only copy.
func (rs *restorer) holdBack() []bool {
	held := make([]bool, len(rs.chosen))
	if len(rs.chosen) < 2 || rs.beside {
		return held
	}
	rs.dry = true
	defer func() { rs.dry = false }()
	stranded := map[string]bool{}
	var applicable []int
	for i, c := range rs.chosen {
		if rs.apply(c).Succeeded() {
			applicable = append(applicable, i)
		} else {
			rs.addMissing(stranded, c)
		}
	}
	for again := len(stranded) > 0; again; {
		again = false
		for _, i := range applicable {
			if c := rs.chosen[i]; !held[i] && rs.removesAny(c, stranded) {
				held[i] = true
				again = true
				rs.addMissing(stranded, c)
			}
		}
	}
	return held
}

// addMissing adds the pieces that c would have put back, and its file lacks.
func (rs *restorer) addMissing(stranded map[string]bool, c Change) {
	var now string
	if e, err := rs.svc.readPath(rs.folder, c.onDisk(), nil, false); err == nil {
		now = e.id.String()
	}
	present := rs.svc.pieces(now)
	for _, id := range append(slices.Clip(c.Earlier), c.After) {
		for piece := range rs.svc.pieces(id) {
			if !present[piece] {
				stranded[piece] = true
			}
		}
	}
}

func (rs *restorer) removesAny(c Change, stranded map[string]bool) bool {
	kept := rs.svc.pieces(c.After)
	for piece := range rs.svc.pieces(c.Before) {
		if stranded[piece] && !kept[piece] {
			return true
		}
	}
	return false
}

// pieces returns the lines of a snapshot that are not blank or, if it cannot be
// read as lines, its id.
func (s *Service) pieces(id string) map[string]bool {
	text, err := s.text(version{exists: id != "", id: id})
	if err != nil || strings.Contains(text, "\x00") {
		return map[string]bool{id: true}
	}
	lines := map[string]bool{}
	for line := range strings.Lines(text) {
		lines[strings.TrimSpace(line)] = true
	}
	delete(lines, "")
	return lines
}
