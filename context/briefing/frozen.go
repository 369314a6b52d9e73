package briefing

import "strings"

// ownTitle starts the title of every notice for a Frozen agent.
const ownTitle = "Newer than your system prompt: "

func isOwnNotice(title string) bool { return strings.HasPrefix(title, ownTitle) }

func ownNotice(name, body string) section {
	if len(body) > maxFile {
		body = body[:lineStart(body, maxFile)] + "\n(wegate cut this file here. Read the rest from disk when you need it.)"
	}
	s := newSection(ownTitle+name, body)
	s.notice = true
	return s
}

// addOwnNotices lets a session hear of changes to what it loaded by itself.
func (a *assembly) addOwnNotices(x *index) {
	list := "Of the instruction files in your system prompt, only those listed here still apply."
	for _, s := range a.own.sources {
		if s.Kind == Rules {
			list += "\n- " + inline(s.Path)
		}
	}
	skills := ownNotice("skills", "Your own skills have changed. List them again, and read a skill again before you next use it.")
	skills.sum = x.nativeStamp
	a.sections = append(append(a.sections, a.own.loaded...), ownNotice("files", list), skills)
}
