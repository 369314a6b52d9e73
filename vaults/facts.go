package vaults

import (
	"fmt"
	"strings"
	"time"
	"unicode"
)

// Facts tells an agent, in English, how this vault is set up. It is empty for a
// folder that is not a vault, and changes with the day, not with the time.
func (v *Vault) Facts(now time.Time, cliInstalled bool) string {
	if !v.IsVault {
		return ""
	}
	var b strings.Builder
	fmt.Fprintf(&b, "This folder is the Obsidian vault %q. The paths below are from its root.", v.Name)
	fact := func(format string, args ...any) { fmt.Fprintf(&b, "\n- "+format, args...) }

	if note, err := v.DailyNote(now); err == nil {
		fact("Today's daily note: %s", v.relative(note))
	} else {
		fact("Today's daily note is unknown: %v", err)
	}
	if template, _ := v.templatePath(); template != "" {
		fact("If it does not exist yet, create it from the template %s", v.relative(template))
	}
	if dir, err := v.AttachmentDir(now); err != nil {
		fact("The attachment folder is unknown: %v", err)
	} else if dir == v.Dir {
		fact("Attachments go in the vault's root.")
	} else {
		fact("Attachments go in %s/", v.relative(dir))
	}
	if v.app.MarkdownLinks {
		fact("Links are Markdown links, with spaces as %%20: [Note](My%%20Note.md), ![](picture.png)")
	} else {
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
