package changes

import (
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"wegate/internal/util/i18n"
)

// Receipt is what changed in a folder during a Watch. It is stored as JSON.
type Receipt struct {
	Dir   string   `json:"dir,omitempty"`   // absolute, with symlinks resolved
	Files []Change `json:"files,omitempty"` // those that the turn changed, by path
	// Meanwhile has the files that others changed. They are undone only by name.
	Meanwhile []Change `json:"meanwhile,omitempty"`
	// Folders are those created or deleted, parents first. They are not shown,
	// and serve only to undo.
	Folders []Change `json:"folders,omitempty"`
	// Partial says that part of the folder was not looked at, so that an empty
	// receipt does not prove that nothing changed.
	Partial bool `json:"partial,omitempty"`
}

// Kind is what happened to a file.
type Kind string

// The kinds of change.
const (
	Created Kind = "created"
	Changed Kind = "changed"
	Deleted Kind = "deleted"
)

// Change is one file on a receipt.
type Change struct {
	Path string `json:"path"` // relative, with slashes
	// RawPath is the name on disk, if that is not UTF-8 and so does not fit in JSON.
	RawPath []byte `json:"raw_path,omitempty"`
	Kind    Kind   `json:"kind"`
	Size    int64  `json:"size,omitempty"` // afterwards, or when it was deleted

	// Before and After identify the content. They are empty where the file did
	// not exist or was not read.
	Before     string      `json:"before,omitempty"`
	After      string      `json:"after,omitempty"`
	BeforeMode fs.FileMode `json:"before_mode,omitempty"`
	AfterMode  fs.FileMode `json:"after_mode,omitempty"`

	// NotUndoable says that there is no snapshot of one of the two states, or
	// that the file is Mixed or a Database.
	NotUndoable bool `json:"not_undoable,omitempty"`
	// Overlapped says that another Watch was open there, and may have made the change.
	Overlapped bool `json:"overlapped,omitempty"`
	// Mixed says that the turn and someone else took turns at the same lines.
	Mixed bool `json:"mixed,omitempty"`
	// Earlier identifies, if it is Mixed, what each of the turn's writes replaced.
	Earlier []string `json:"earlier,omitempty"`
	// Database says that the file is one. It is restored only if it is State,
	// which says that a job lists it.
	Database bool `json:"database,omitempty"`
	State    bool `json:"state,omitempty"`
	// GrantsPower says that the file can have a command run unasked. A receipt's line always names it.
	GrantsPower bool `json:"grants_power,omitempty"`
	// Attachment says that the file came with the message.
	Attachment bool `json:"attachment,omitempty"`
	// Template identifies the text from which a created file was begun.
	Template string `json:"template,omitempty"`
}

func (c Change) onDisk() string {
	if c.RawPath != nil {
		return string(c.RawPath)
	}
	return c.Path
}

// Empty reports whether the turn changed no file.
func (r Receipt) Empty() bool { return len(r.Files) == 0 }

// All returns the turn's changes, and then those made meanwhile.
func (r Receipt) All() []Change { return slices.Concat(r.Files, r.Meanwhile) }

// Without returns r less the files that are on another receipt.
func (r Receipt) Without(other Receipt) Receipt {
	listed := map[string]bool{}
	for _, c := range other.Files {
		listed[c.onDisk()] = true
	}
	isListed := func(c Change) bool { return listed[c.onDisk()] }
	r.Files = slices.DeleteFunc(slices.Clone(r.Files), isListed)
	r.Meanwhile = slices.DeleteFunc(slices.Clone(r.Meanwhile), isListed)
	return r
}

// Attachments returns the part of r for the files that came with the message.
func (r Receipt) Attachments() Receipt {
	return Receipt{Dir: r.Dir, Files: slices.DeleteFunc(slices.Clone(r.Files), func(c Change) bool { return !c.Attachment })}
}

// reversed returns the receipt of undoing r.
func (r Receipt) reversed() Receipt {
	r.Files = reverse(r.Files)
	r.Meanwhile = reverse(r.Meanwhile)
	r.Folders = reverse(r.Folders)
	return r
}

func reverse(changes []Change) []Change {
	changes = slices.Clone(changes)
	for i := range changes {
		c := &changes[i]
		c.Before, c.After, c.BeforeMode, c.AfterMode = c.After, c.Before, c.AfterMode, c.BeforeMode
		switch c.Kind {
		case Created:
			c.Kind = Deleted
		case Deleted:
			c.Kind = Created
		}
	}
	return changes
}

// How much of a list is spelled out.
const (
	namesOnLine   = 3
	namesInReport = 20
	maxShownPath  = 60 // characters
)

// Line returns the receipt as one short line, or "" if the turn changed no
// file. It leaves out attachments, which the user knows of.
func (r Receipt) Line(lang i18n.Language) string {
	if r.Empty() {
		return ""
	}
	var parts []string
	for _, group := range []struct {
		kind   Kind
		phrase i18n.Phrase
	}{{Created, sayCreated}, {Changed, sayChanged}, {Deleted, sayDeleted}} {
		var marked, plain []string
		for _, c := range r.Files {
			switch {
			case c.Kind != group.kind || c.Attachment:
			case c.Database && c.NotUndoable:
				marked = append(marked, lang.Say(sayDatabase, shown(c.Path)))
			case c.NotUndoable:
				marked = append(marked, lang.Say(sayNotUndoable, shown(c.Path)))
			default:
				plain = append(plain, shown(c.Path))
			}
		}
		if names := append(marked, plain...); len(names) > 0 {
			parts = append(parts, lang.Say(group.phrase, list(lang, names, namesOnLine)))
		}
	}
	if names := r.grantingPower(); len(names) > 0 {
		parts = append(parts, lang.Say(sayGrantsPower, list(lang, names, namesInReport)))
	}
	if r.Partial {
		parts = append(parts, lang.Say(sayPartial))
	}
	return lang.Say(sayReceipt, strings.Join(parts, lang.Say(saySemicolon)))
}

func (r Receipt) grantingPower() (names []string) {
	for _, c := range r.Files {
		if c.GrantsPower {
			names = append(names, shown(c.Path))
		}
	}
	return names
}

func list(lang i18n.Language, names []string, limit int) string {
	text := strings.Join(names[:min(len(names), limit)], lang.Say(sayComma))
	if len(names) > limit {
		return lang.Say(sayAndMore, text, len(names)-limit)
	}
	return text
}

// shown keeps a path short and on one line.
func shown(path string) string {
	runes := []rune(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return '?'
		}
		return r
	}, nfc(path)))
	if len(runes) > maxShownPath {
		return "…" + string(runes[len(runes)-maxShownPath:])
	}
	return string(runes)
}
