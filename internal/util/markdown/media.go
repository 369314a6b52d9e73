package markdown

import (
	"regexp"
	"strings"
	"sync"
)

var mediaLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^[ \t]*(?:MEDIA:[^\n]+|` + maskOpen + `\d+` + maskClose + `)[ \t\r]*(?:\n|\z)`)
})

// CutMedia takes out each line MEDIA:PATH, by which skills for Hermes and OpenClaw
// send a file, and returns the paths. An address on the web stays as a link.
func CutMedia(text string) (rest string, paths []string) {
	if !strings.Contains(text, "MEDIA:") {
		return text, nil
	}
	m := mask(text, unchanged, everyLine)
	m.text = mediaLine().ReplaceAllStringFunc(m.text, func(line string) string {
		shown := strings.TrimSpace((&masked{text: line, hidden: m.hidden}).String())
		if shown == "[[audio_as_voice]]" { // WeChat takes no voice messages from a bot
			return ""
		}
		if strings.HasPrefix(shown, "MEDIA:") && !strings.Contains(line, "MEDIA:") {
			return line // in a block of code
		}
		path, isMedia := strings.CutPrefix(strings.Trim(shown, "`"), "MEDIA:")
		path = strings.Trim(path, " \t`\"'")
		switch {
		case !isMedia || path == "":
			return line
		case strings.HasPrefix(path, "http://"), strings.HasPrefix(path, "https://"):
			return path + "\n"
		}
		paths = append(paths, strings.TrimPrefix(path, "file://"))
		return ""
	})
	return strings.TrimSpace(m.String()), paths
}
