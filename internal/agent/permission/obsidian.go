package permission

import (
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"wegate/internal/agent"
)

// The commands of Obsidian's CLI that a vault approves. Any other may move or
// delete notes, or run code inside the app.
var (
	obsidianReads = []string{
		"read", "daily:read", "daily:path", "search", "search:context", "property:read", "properties",
		"file", "files", "folder", "folders", "tag", "tags", "tasks", "aliases", "outline", "wordcount",
		"backlinks", "links", "unresolved", "orphans", "deadends", "templates", "vault", "help", "version",
	}
	obsidianWrites = []string{"create", "append", "prepend", "daily:append", "daily:prepend"}
)

// coversObsidian reports whether args is an Obsidian command that stays in this
// vault and within the level. Without vault=, the CLI takes the vault around its
// working folder, which is this one unless the shell has gone elsewhere.
func (p Policy) coversObsidian(args []string, elsewhere bool) bool {
	if p.Vault == "" || len(args) < 2 || !p.isObsidian(args[0]) {
		return false
	}
	vault, named := strings.CutPrefix(args[1], "vault=")
	args = args[1:]
	if named {
		args = args[1:]
	}
	if len(args) == 0 || named && !p.isVault(vault) || !named && elsewhere {
		return false
	}
	name, params := strings.ToLower(args[0]), args[1:]
	if !slices.Contains(obsidianReads, name) && (p.Level != agent.Edits || !slices.Contains(obsidianWrites, name)) {
		return false
	}
	return every(params, func(param string) bool { return p.safeParameter(param, named, slices.Contains(obsidianWrites, name)) })
}

// isObsidian refuses a program inside the project, where an agent could have put it.
func (p Policy) isObsidian(program string) bool {
	if filepath.IsAbs(program) && !p.inProject(program) {
		program = filepath.Base(program)
	}
	return slices.Contains([]string{"obsidian", "obsidian.com", "obsidian.exe"}, strings.ToLower(program))
}

func (p Policy) isVault(name string) bool {
	return name != "" && (name == p.VaultID || strings.EqualFold(norm.NFC.String(name), norm.NFC.String(p.Vault)))
}

func (p Policy) safeParameter(param string, vaultNamed, writes bool) bool {
	key, value, _ := strings.Cut(param, "=")
	switch key = strings.ToLower(key); key {
	case "vault": // ignored anywhere but first, so the command would reach some other vault
		return false
	case "overwrite": // only where the receipt is sure to be able to undo it
		return vaultNamed
	case "path", "file", "name", "folder", "template":
		value = strings.ReplaceAll(value, `\`, "/")
		return value == "" || filepath.IsLocal(value) && p.inProject(value) &&
			(!writes || p.MayWrite(value) && p.MayWrite(value+".md")) &&
			!strings.HasPrefix(strings.ToLower(filepath.Clean(value)), ".obsidian")
	}
	// The app's own --switches and obsidian:// links are not parameters.
	return key != "" && strings.Trim(key, "abcdefghijklmnopqrstuvwxyz") == ""
}
