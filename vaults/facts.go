package vaults

import (
	"fmt"
	"strings"
	"time"
	"unicode"
)

const followTheVault = "Follow the vault's rules, and the notes that are there."

// Facts tells an agent, in English, how this vault is set up. It is empty for a
// folder that is not a vault, and changes with the day, not with the time.
// Where the settings are missing it says so, and gives no default.
func (v *Vault) Facts(now time.Time, cliInstalled bool) string {
	if !v.IsVault {
		return ""
	}
	var b strings.Builder
	fmt.Fprintf(&b, "This folder is the Obsidian vault %q. The paths below are from its root.", v.Name)
	fact := func(format string, args ...any) { fmt.Fprintf(&b, "\n- "+format, args...) }

	note, err := v.DailyNote(now)
	switch missing := v.MissingDailyFolder(); {
	case err != nil:
		fact("Today's daily note is unknown: %v", err)
	case missing != "":
		fact("The settings put today's daily note at %s, but the folder %s does not exist. "+followTheVault, v.relative(note), missing)
	case v.dailyNotesUnset():
		fact("No setting says where daily notes go. " + followTheVault)
	default:
		fact("Today's daily note: %s", v.relative(note))
	}
	if template, _ := v.templatePath(); template != "" {
		fact("If it does not exist yet, create it from the template %s", v.relative(template))
	}
	if v.capture.Heading != "" {
		fact("In it, quick notes go at the end of the section %q.", v.capture.Heading)
	}
	if v.capture.TodoHeading != "" {
		fact("In it, tasks go at the end of the section %q.", v.capture.TodoHeading)
	}
	switch dir, err := v.AttachmentDir(now); {
	case err != nil:
		fact("The attachment folder is unknown: %v", err)
	case !v.app.isRead && v.app.AttachmentFolder == "":
		fact("No setting says where attachments go. " + followTheVault)
	case dir == v.Dir:
		fact("Attachments go in the vault's root.")
	default:
		fact("Attachments go in %s/", v.relative(dir))
	}
	if v.app.MarkdownLinks {
		fact("Links are Markdown links, with spaces as %%20: [Note](My%%20Note.md), ![](picture.png)")
	} else if v.app.isRead {
		fact("Links are wikilinks: [[Note]], ![[picture.png]]")
	}
	if cliInstalled {
		fact("The Obsidian CLI is installed. `vault=%[1]s` must be its first argument, as in `obsidian vault=%[1]s read file=Note`. "+
			"Anywhere else it is silently ignored, and the command may act on another vault.", shellWord(v.Name))
		fact("The CLI needs the Obsidian app to be running, and can exit 0 after printing an error, so read its output. " +
			"If it cannot reach Obsidian, as may happen in a sandbox, tell the user.")
	}
	return b.String()
}

func shellWord(s string) string {
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	}
	if !strings.ContainsFunc(s, special) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
