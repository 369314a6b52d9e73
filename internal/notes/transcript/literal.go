package transcript

import (
	"regexp"
	"strings"
	"sync"

	"wegate/internal/chat"
)

// webAddress ends at the first character that no address holds, such as a Chinese one.
var webAddress = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`https?://[\w.~:/?#@!&+,;=%-]*[\w/=]`)
})

// escapes keep text from being a link, an embed, a tag, HTML, a formula, code, a
// comment, or anything that Templater or Dataview acts on.
var escapes = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", `*`, `\*`, `_`, `\_`, `~`, `\~`, `[`, `\[`, `]`, `\]`, `#`, `\#`, `$`, `\$`, `^`, `\^`,
	`<%`, `\<\%`, `<`, `\<`, `%%`, `\%\%`, `==`, `\=\=`, `::`, `\:\:`, `--`, `\-\-`,
)

// Literal returns Markdown that Obsidian shows as the very text. Web addresses
// in it stay links.
func Literal(text string) string {
	var b strings.Builder
	end := 0
	for _, at := range webAddress().FindAllStringIndex(text, -1) {
		b.WriteString(escapes.Replace(text[end:at[0]]))
		b.WriteString("<" + text[at[0]:at[1]] + ">")
		end = at[1]
	}
	b.WriteString(escapes.Replace(text[end:]))
	return b.String()
}

// CardTitle returns a card's title as one literal line. It is empty if c is nil.
func CardTitle(c *chat.Card) string {
	if c == nil {
		return ""
	}
	return Literal(oneLine(c.Title))
}
