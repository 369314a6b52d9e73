package markdown

import (
	"regexp"
	"strings"
	"sync"
)

// chinese is a class of the scripts that are written without spaces.
const chinese = `[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]`

// emphasis matches text between two marks, as group 2, and what stands before it, as
// group 1. Products such as 2*3*4 and comparisons such as x==1 do not match.
func emphasis(mark, content string) string {
	c := regexp.QuoteMeta(mark[:1])
	return `(?m)(^|[^A-Za-z0-9\\` + c + `])` + regexp.QuoteMeta(mark) + `(` + strings.ReplaceAll(content, "MARK", c) + `)` + regexp.QuoteMeta(mark)
}

// The contents of emphasis, which neither start nor end with a space.
const (
	anyContent     = `[^\sMARK](?:[^\nMARK]*[^\sMARK])?`
	chineseContent = `(?:[^\sMARK][^\nMARK]*)?` + chinese + `(?:[^\nMARK]*[^\sMARK])?`
)

// underscored matches emphasis by underscores around Chinese or several words, as
// group 2. Any other underscore is taken for a part of a name.
const underscored = `(?m)(^|[^\p{L}\p{N}_\\/.-])_{1,3}(` + chinese + `[^\n_]*|[^\s_][^\n_]*(?:` + chinese + `| [^\n_]*[^\s_]))_{1,3}($|[^\p{L}\p{N}_.]|\.\s|\.$)`

// sharedRules rewrite what no chat draws.
var sharedRules = sync.OnceValue(func() []rule {
	return []rule{
		newRule(`(?m)^([ \t>]*(?:[-*+]|\d+[.)]) +)\[ \] `, "${1}☐ "),
		newRule(`(?m)^([ \t>]*(?:[-*+]|\d+[.)]) +)\[[xX]\] `, "${1}☑ "),
		newRule(emphasis("==", anyContent), "${1}**${2}**"),
		newRule(underscored, "${1}${2}${3}"),
		newRule(`(?i)<br ?/?>`, " "),
	}
})

var weChatRules = sync.OnceValue(func() []rule {
	return []rule{
		newRule(emphasis("***", chineseContent), "${1}**${2}**"),
		newRule(emphasis("*", chineseContent), "${1}${2}"),
		newRule(`(?m)^#{5,6} +(.*)$`, "${1}"),
		newRule(`\\?<|&lt;`, "＜"),
	}
})

var underscoredName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[A-Za-z0-9./-]*(?:\\?_[A-Za-z0-9./-]*)*\\?_(?:[A-Za-z0-9./-]*[A-Za-z0-9])?`)
})

// ForWeChat rewrites what WeChat's Markdown gets wrong. It takes a < for a tag and
// hides the rest of the line, drops the underscores in a name, and draws neither
// checkboxes nor italics around Chinese. Code is left as it is.
func ForWeChat(text string) string {
	if !strings.ContainsAny(text, "<&_*=#[") { // every rule needs one of these
		return text
	}
	m := mask(text, func(kind spanKind, text string) string {
		if kind == codeSpan {
			return text
		}
		return strings.ReplaceAll(bareAddress(text), "<", "＜")
	}, everyLine)
	m.apply(sharedRules())
	m.apply(weChatRules())
	m.text = underscoredName().ReplaceAllStringFunc(m.text, func(name string) string {
		return "`" + strings.ReplaceAll(name, `\_`, "_") + "`"
	})
	return m.String()
}

// bareAddress takes the angle brackets off <https://…>.
func bareAddress(link string) string {
	if inner, ok := strings.CutPrefix(link, "<"); ok {
		return strings.TrimSuffix(inner, ">")
	}
	return link
}

var plainRules = sync.OnceValue(func() []rule {
	return []rule{
		newRule(`(?m)^[ \t]*(?:-{3,}|\*{3,}|_{3,})[ \t]*$`, "———"),
		newRule(`(?m)^[ \t]*\|?(?: *:?-+:? *\|)+(?: *:?-+:? *)?[ \t]*\n`, ""), // below a table's header
		newRule(`(?m)^[ \t]*\| *(.*?) *\|[ \t]*$`, "${1}"),
		newRule(`(?m)^([ \t>]*)#{1,6} +`, "${1}"),
		newRule(`(?m)^([ \t>]*)[-*+] +([☐☑])`, "${1}${2}"),
		newRule(`(?m)^([ \t>]*)[-*+] +`, "${1}• "),
		newRule(`(?m)^[ \t]*>[> ]*`, "｜"),
		newRule(`\*\*([^\s*](?:[^\n]*?[^\s*])?)\*\*`, "${1}"),
		newRule(emphasis("*", anyContent), "${1}${2}"),
		newRule(emphasis("~~", anyContent), "${1}${2}"),
		newRule(`\\([*_#|<>])`, "${1}"),
	}
})

var inlineLink = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?s)^!?\[(.*)\]\(<?([^\s>]*).*\)$`) })

// Plain rewrites Markdown for a chat that shows every character as it is. Code
// loses only its fences and backticks.
func Plain(text string) string {
	m := mask(text, plainSpan, func(r role) bool { return r != fenceOpen && r != fenceClose })
	m.apply(sharedRules())
	m.apply(plainRules())
	return strings.TrimRight(m.String(), "\n")
}

func plainSpan(kind spanKind, text string) string {
	if kind == codeSpan {
		ticks := len(text) - len(strings.TrimLeft(text, "`"))
		return text[ticks : len(text)-ticks]
	}
	parts := inlineLink().FindStringSubmatch(text)
	switch {
	case parts == nil:
		return bareAddress(text)
	case parts[1] == "" || parts[1] == parts[2]:
		return parts[2]
	}
	return strings.Trim(parts[1], "*`") + " (" + parts[2] + ")"
}

var commentRules = sync.OnceValue(func() []rule {
	return []rule{
		newRule(`(?m)^%%(?:[^%]|%[^%])*%%[ \t]*(?:\n|\z)`, ""),
		newRule(`(^|[^0-9%])%%(?:[^%]|%[^%])*%%`, "${1}"),
	}
})

// withoutComments leaves out Obsidian's %%comments%%.
func withoutComments(text string) string {
	if !strings.Contains(text, "%%") {
		return text
	}
	m := mask(text, unchanged, everyLine)
	m.apply(commentRules())
	return m.String()
}
