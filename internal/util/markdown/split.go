package markdown

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// Limit is the most that one message may hold. Zero means no limit.
type Limit struct{ Runes, Bytes int }

// fit returns the length of the longest start of s that is within the limit,
// beside the given text.
func (l Limit) fit(s, beside string) int {
	n := len(s)
	if l.Bytes > 0 && n > l.Bytes-len(beside) {
		n = max(l.Bytes-len(beside), 0)
		for back := 1; back < utf8.UTFMax && back <= n; back++ {
			if _, size := utf8.DecodeRuneInString(s[n-back:]); size > back {
				n -= back
				break
			}
		}
	}
	if room := l.Runes - utf8.RuneCountInString(beside); l.Runes > 0 && n > room {
		for i := range s[:n] {
			room--
			if room < 0 {
				return i
			}
		}
	}
	return n
}

func (l Limit) holds(s string) bool { return l.fit(s, "") == len(s) }

// Split cuts text into few pieces that are each within the limit. It prefers to
// cut between blocks, then lines, then sentences, then words, and cuts a link,
// a line of code, a table row or a character as people see it only if that alone
// is too long. A code fence is closed and reopened, and a table's header is
// repeated, unless that would take over half of a piece. Only white space at
// the cuts is dropped. A limit below one code point is taken as one.
func Split(text string, limit Limit) []string {
	if text == "" {
		return nil
	}
	if limit.holds(text) {
		return []string{text}
	}
	s := splitter{parse(text), limit}
	var pieces []string
	for pos := s.resume(0); pos < len(text); {
		open := s.frameAt(pos).open
		end := s.cut(pos, open)
		body, closer := text[pos:end], s.closerAt(end)
		if closer == "" {
			body = strings.TrimRightFunc(body, unicode.IsSpace)
		}
		if piece := open + body + closer; strings.TrimSpace(body) != "" {
			if !limit.holds(piece) {
				piece = body // one wide character has left no room for the frame
			}
			pieces = append(pieces, piece)
		}
		pos = s.resume(end)
	}
	return pieces
}

type splitter struct {
	*layout
	limit Limit
}

// frameAt returns the frame of the line at pos, if a piece can afford it.
func (s splitter) frameAt(pos int) frame {
	f := s.lines[s.lineAt(pos)].frame
	half := Limit{(s.limit.Runes + 1) / 2, (s.limit.Bytes + 1) / 2}
	if f == nil || !half.holds(f.close) || half.fit(f.open, f.close) < len(f.open) {
		return frame{}
	}
	return *f
}

// closerAt returns what must follow a piece that ends at end.
func (s splitter) closerAt(end int) string {
	if end == len(s.text) {
		return ""
	}
	return s.frameAt(end).close
}

// resume returns where the piece after a cut starts. Indentation is kept.
func (s splitter) resume(pos int) int {
	cut := pos
	for i := s.lineAt(pos); i < len(s.lines); i++ {
		ln := s.lines[i]
		rest := strings.TrimLeft(s.text[pos:ln.end], " \t\r")
		switch {
		case cut == ln.end:
		case ln.role == fenceClose && pos == ln.start && s.frameAt(pos-1).close != "":
			// The piece before has closed the block already.
		case ln.role == fenceBody && len(rest) > 0, pos == ln.start && len(rest) > 0:
			return pos
		case len(rest) > 0:
			return ln.end - len(rest)
		case ln.role == fenceBody && pos == ln.start && i+1 < len(s.lines) && s.lines[i+1].role == fenceBody:
			return pos // a blank line of code
		}
		pos = ln.end + 1
	}
	return len(s.text)
}

// cut returns the end, after pos, of the piece that starts there.
func (s splitter) cut(pos int, open string) int {
	rest := s.text[pos:]
	hi := pos + s.limit.fit(rest, open)
	if hi == len(s.text) {
		return hi
	}
	// A closer takes room, and the shorter piece may end in another code block.
	for was := -1; hi != was; {
		was = hi
		if ln := s.lines[s.lineAt(hi)]; ln.role == fenceClose && hi < ln.end && ln.start > pos {
			hi = ln.start - 1
		}
		hi = min(hi, pos+s.limit.fit(rest, open+s.closerAt(hi)))
	}
	if end := s.lineCut(pos, pos+(hi-pos)*2/3, hi, open); end > 0 {
		return end
	}
	ln := s.lines[s.lineAt(hi)]
	if ln.role != prose {
		if end := s.lineCut(pos, pos, hi, open); end > 0 && s.fitsAlone(end, ln) {
			return end
		}
		// Parting a heading from its block is better than cutting inside the block.
		i := s.lineAt(hi)
		for s.lines[i].start > pos && !s.lines[i].first {
			i--
		}
		if end := s.lines[i].start - 1; end > pos && s.fitsAlone(end, ln) {
			return end
		}
	}
	return s.innerCut(pos, hi)
}

// fitsAlone reports whether a piece that starts after end could reach the end of ln.
func (s splitter) fitsAlone(end int, ln line) bool {
	start := min(s.resume(end), ln.end)
	rest := s.text[start:ln.end]
	return s.limit.fit(rest, s.frameAt(start).open+s.closerAt(ln.end)) == len(rest)
}

// lineCut returns the best end of a line in (lo, hi], or 0 if none will do.
func (s splitter) lineCut(pos, lo, hi int, open string) (end int) {
	best := 0
	for i := s.lineAt(hi); i >= 0 && s.lines[i].end > lo; i-- {
		at := s.lines[i].end
		if at > hi {
			continue
		}
		if rank := s.rank(i); rank > best && s.limit.fit(s.text[pos:at], open+s.closerAt(at)) == at-pos {
			best, end = rank, at
		}
	}
	return end
}

// rank says how good a cut after line i is. Zero rules it out.
func (s splitter) rank(i int) int {
	if i+1 == len(s.lines) {
		return 0
	}
	this, next := s.lines[i], s.lines[i+1]
	_, inSpan := s.spanAround(this.end)
	switch {
	case inSpan, this.role == heading, this.role == fenceOpen, this.role == tableHead, next.role == fenceClose:
		return 0
	case this.role == prose && strings.TrimSpace(s.row(this)) == "":
		return 0 // the line before it stands for this cut
	case next.frame != nil, this.role == indentedCode && next.role == indentedCode:
		return 1
	case strings.TrimSpace(s.row(next)) == "":
		return 4
	case next.first:
		return 3
	}
	return 2
}

// innerCut returns the best cut in (pos, hi] when no end of a line will do.
func (s splitter) innerCut(pos, hi int) int {
	if sp, ok := s.spanAround(hi); ok && sp.start > pos {
		return sp.start
	}
	var sentence, word, character int
	late := pos + (hi-pos)*2/3
	// One code point past hi tells whether the last character ends there.
	_, peek := utf8.DecodeRuneInString(s.text[hi:])
	rest := s.text[pos : hi+peek]
	state := -1
	at := pos
	for rest != "" {
		var cluster string
		cluster, rest, _, state = uniseg.FirstGraphemeClusterInString(rest, state)
		at += len(cluster)
		if at > hi {
			break
		}
		character = at
		if at < late {
			continue
		}
		if _, inSpan := s.spanAround(at); inSpan {
			continue
		}
		switch {
		case strings.Contains("。！？；", cluster) && strings.IndexAny(rest, "”’」』）") != 0,
			strings.Contains(".!?", cluster) && strings.HasPrefix(rest, " "):
			sentence = at
		case strings.Contains(" ，、：", cluster):
			word = at
		}
	}
	for _, end := range []int{sentence, word, character, hi} {
		if end > pos && (end == hi || s.closerAt(end) == s.closerAt(hi)) {
			return end
		}
	}
	return pos + peek
}
