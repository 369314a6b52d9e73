package importer

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxPhrase is the most characters in a trigger phrase; more is an example sentence.
const maxPhrase = 30

var (
	// cue marks a line or heading of a skill that says when to use it.
	cue = lazily(`(?i)trigger|when to use|use when|user (says|asks|mentions|types|writes|sends)|触发|关键词|关键字|何时使用|使用场景|用户(说|提到|输入|发送)|我说`)
	// veto marks the rest of a sentence as saying when not to.
	veto = lazily(`(?i)\b(do not|don't|never|not for|not when|when not|except)\b|不要|不用于|不适用|不触发|不应|勿|除非`)
	// blank stands for the rest of what the user says, as in 记单词 xxx.
	blank = lazily(`(?i)\.{3}|…|\bx{2,}|[<\[{]`)
	// setting ends the text before a quote that is a name or a value.
	setting = lazily(`(?i)(=|vault:?|folder|file|tag|reply|respond|文件夹|目录|标签|回复|库)[\s:：]*$`)
)

// triggers returns the phrases that a skill quotes as what the user says: in its
// description, and in the lines and sections of its text that are about that.
func triggers(description, text string) []string {
	phrases := quotedPhrases(description)
	if rest, ok := strings.CutPrefix(text, "---\n"); ok {
		var head string
		head, text, _ = strings.Cut(rest, "\n---")
		phrases = appendNew(phrases, listedTriggers(head)...)
	}
	inSection := false
	inList := false
	inCode := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		isCue := cue().MatchString(line)
		opens := isCue && !veto().MatchString(line)
		switch {
		case strings.HasPrefix(line, "```"):
			inCode = !inCode
		case inCode || line == "":
		case line[0] == '#':
			inSection, inList = opens, false
		case strings.HasPrefix(line, "- ") || strings.HasPrefix(line, "* ") || unicode.IsDigit(rune(line[0])):
			if inSection || inList || isCue {
				phrases = appendNew(phrases, quotedPhrases(line)...)
			}
		default:
			inList, inSection = opens, inSection && !veto().MatchString(line)
			if inSection || isCue {
				phrases = appendNew(phrases, quotedPhrases(line)...)
			}
		}
	}
	return phrases
}

// listedTriggers reads the quotes under a key `triggers` in front matter.
func listedTriggers(head string) (phrases []string) {
	listing := false
	for line := range strings.Lines(head) {
		line = strings.TrimSpace(line)
		listing = strings.HasPrefix(line, "trigger") || listing && strings.HasPrefix(line, "-")
		if listing {
			phrases = append(phrases, quotedPhrases(line)...)
		}
	}
	return phrases
}

// quotedPhrases returns what a line quotes, in quotes of any kind.
func quotedPhrases(line string) (phrases []string) {
	vetoed, from := false, 0 // from is where the text since the last quote starts
	for at, r := range line {
		if at < from {
			continue
		}
		inside, size := quoteAt(line, at, r)
		if size == 0 {
			continue
		}
		sentences := sentenceEnd().Split(line[from:at], -1)
		before := sentences[len(sentences)-1]
		vetoed = vetoed && len(sentences) == 1 || veto().MatchString(before)
		from = at + size
		if vetoed || setting().MatchString(before) {
			continue
		}
		for part := range strings.SplitSeq(inside, "、") {
			if phrase := asKeyword(part); phrase != "" {
				phrases = appendNew(phrases, phrase)
			}
		}
	}
	return phrases
}

// quoteAt returns the short quote that r opens at this place, and its size with both marks.
func quoteAt(line string, at int, r rune) (inside string, size int) {
	i := strings.IndexRune(`"'“‘「『`, r)
	if i < 0 {
		return "", 0
	}
	closing, _ := utf8.DecodeRuneInString(`"'”’」』`[i:])
	isSingle := r == '\'' || r == '‘'
	if before, _ := utf8.DecodeLastRuneInString(line[:at]); isSingle && isLatin(before) {
		return "", 0 // an apostrophe
	}
	start := at + utf8.RuneLen(r)
	rest := line[start:min(len(line), start+1024)]
	for end, c := range rest {
		if after, _ := utf8.DecodeRuneInString(rest[min(len(rest), end+utf8.RuneLen(closing)):]); c == closing && (!isSingle || !isLatin(after)) {
			return rest[:end], start - at + end + utf8.RuneLen(c)
		}
	}
	return "", 0
}

// asKeyword returns the fixed words of a quote, or "" if it is no phrase to route by.
func asKeyword(quote string) string {
	if span := blank().FindStringIndex(quote); span != nil {
		quote = quote[:span[0]]
	}
	if strings.ContainsAny(quote, "/\\=$|`_，；") || strings.Contains(quote, ".md") || strings.ContainsFunc(quote, unicode.IsControl) {
		return ""
	}
	quote = strings.TrimFunc(quote, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	size := utf8.RuneCountInString(quote)
	if isASCII := size == len(quote); size < 2 || isASCII && size < 3 || size > maxPhrase || !strings.ContainsFunc(quote, unicode.IsLetter) {
		return ""
	}
	return quote
}
