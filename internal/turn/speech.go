package turn

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"wegate/internal/util/thinking"
)

// speech is what an agent says in answer to one prompt, in parts that its calls divide.
type speech struct {
	current strings.Builder // the part that is being said
	size    int             // bytes of all parts

	// The parts that have ended, without thinking.
	whole    strings.Builder
	abridged strings.Builder // without lead-ins, and without what has been shown
	leadIn   string          // the last part, if it was one
}

func (s *speech) add(delta string) {
	s.current.WriteString(delta)
	s.size += len(delta)
}

// endPart ends the current part, because a call begins or the agent has finished.
func (s *speech) endPart(beforeCall bool) {
	part := strings.TrimRight(strings.TrimLeft(thinking.Strip(s.current.String()), "\r\n"), " \t\r\n")
	s.current.Reset()
	if part == "" {
		return
	}
	addParagraph(&s.whole, part)
	s.leadIn = ""
	if beforeCall && isLeadIn(part) {
		s.leadIn = part
	} else {
		addParagraph(&s.abridged, part)
	}
}

func addParagraph(b *strings.Builder, text string) {
	if b.Len() > 0 {
		b.WriteString("\n\n")
	}
	b.WriteString(text)
}

// takeUnshown returns what the person has not been shown, which then counts as shown.
func (s *speech) takeUnshown() string {
	s.endPart(true)
	text := s.abridged.String()
	s.abridged.Reset()
	s.leadIn = ""
	return text
}

// answer is an agent's whole answer to one prompt.
type answer struct {
	text string
	// abridged is text without lead-ins, and without what was shown with a question.
	abridged string
}

func (s *speech) answer() answer {
	s.endPart(false)
	abridged := s.abridged.String()
	if abridged == "" {
		abridged = s.leadIn // it is all that the agent said
	}
	return answer{text: tidy(s.whole.String()), abridged: tidy(abridged)}
}

func tidy(text string) string { return strings.TrimSpace(strings.ToValidUTF8(text, "\uFFFD")) }

// maxLeadIn is the most characters of a lead-in.
const maxLeadIn = 100

var (
	// announces matches words by which an agent says what it is about to do.
	announces = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)让我|我(?:们)?(?:先|来|去|再|将|会|要|需要|得|这就|马上|现在|帮|查|看|找|读)|接下来|正在|稍等|一下|看看|` +
			`(?:^|[，,])(?:先|首先|现在|下面|然后|开始)|[:：…]$|\.\.\.$|` +
			`\b(?:let me|let['’]s|i['’]ll|i will|i['’]m going to|i need to|one moment)\b|^(?:now|first|next|to)\b|^为了|` +
			`^(?:check|look|read|search|runn|fetch|query|writ|creat|updat|sav|open|load|list|edit|add|test|verify|try|gett)ing\b`)
	})
	// opening matches up to the end of the first clause that is more than a 好的 or "Sure".
	opening = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:(?:\p{Han}{1,4}|[A-Za-z ]{1,8})[，,] ?)*[^，,]*`)
	})
	// secondSentence matches the end of a sentence that more follows.
	secondSentence = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:[。！？；\n]|[.!?] )\s*[^\s。！？]`) })
)

// isLeadIn reports whether text is one short sentence that only announces a call, such
// as 让我先看看文件。 One that opens with something else may hold the answer, and is not.
func isLeadIn(text string) bool {
	if utf8.RuneCountInString(text) > maxLeadIn || secondSentence().MatchString(text) {
		return false
	}
	return announces().MatchString(opening().FindString(text))
}
