// Package routing chooses the project for a message, and says why. It also
// decides admission: which projects a conversation may reach at all. It does no
// I/O and reads no clock.
package routing

import (
	"regexp"
	"strings"
	"time"
)

// Project is what routing needs to know of a project.
type Project struct {
	Name     string
	Aliases  []string // other names for a #tag and for Find
	Keywords []string
	Patterns []*regexp.Regexp
	// Conversations are admitted to the project and bound to it. They are in text
	// form, where * stands for any run of characters.
	Conversations []string
}

// Config describes a [Table].
type Config struct {
	Projects []Project     // in file order, which settles ties
	Default  string        // if it names no project, the first one is the default
	FollowUp time.Duration // how long a conversation stays with its last project; 0 is off
}

// Table routes messages. It never changes, so it is safe for concurrent use.
//
// Its methods take ownerDirect, which says that the conversation is a direct
// chat with the owner. Such a chat reaches every project. Any other, groups
// included, reaches only the projects that list it.
type Table struct {
	projects []project
	byName   map[string]*project
	labels   map[string][]*project // by folded name or alias; names come first
	longest  int                   // the most characters in any label
	keywords map[rune][]keyword    // by first character
	fallback *project
	followUp time.Duration
}

type project struct {
	name          string
	patterns      []*regexp.Regexp
	conversations []string
}

// New builds a table.
func New(c Config) *Table {
	t := &Table{
		projects: make([]project, len(c.Projects)),
		byName:   map[string]*project{},
		labels:   map[string][]*project{},
		keywords: map[rune][]keyword{},
		followUp: c.FollowUp,
	}
	for i, p := range c.Projects {
		t.projects[i] = project{p.Name, append([]*regexp.Regexp(nil), p.Patterns...), append([]string(nil), p.Conversations...)}
		t.byName[p.Name] = &t.projects[i]
		t.addLabel(p.Name, &t.projects[i])
	}
	for i, p := range c.Projects {
		for _, alias := range p.Aliases {
			t.addLabel(alias, &t.projects[i])
		}
		for _, word := range p.Keywords {
			if k, ok := newKeyword(word, &t.projects[i]); ok {
				t.keywords[k.first()] = append(t.keywords[k.first()], k)
			}
		}
	}
	if t.fallback = t.byName[c.Default]; t.fallback == nil && len(t.projects) > 0 {
		t.fallback = &t.projects[0]
	}
	return t
}

// Reach returns the projects that a conversation may reach, in file order. If
// there are none, it is not admitted.
func (t *Table) Reach(c Conversation, ownerDirect bool) []string {
	var names []string
	v := visitor{c.String(), ownerDirect}
	for i := range t.projects {
		if p := &t.projects[i]; v.reaches(p) {
			names = append(names, p.name)
		}
	}
	return names
}

// Home returns the project that gets a conversation's messages when nothing
// else decides, or "" if it reaches none.
func (t *Table) Home(c Conversation, ownerDirect bool) string {
	if p, _, _ := t.home(visitor{c.String(), ownerDirect}); p != nil {
		return p.name
	}
	return ""
}

// Find returns the name of the reachable project that has this name or alias,
// in any letter case or width, and with or without a leading #.
func (t *Table) Find(nameOrAlias string, c Conversation, ownerDirect bool) (string, bool) {
	if p := t.find(nameOrAlias, visitor{c.String(), ownerDirect}); p != nil {
		return p.name, true
	}
	return "", false
}

func (t *Table) find(label string, v visitor) *project {
	if p := t.byName[label]; v.reaches(p) {
		return p
	}
	label = fold(strings.TrimSpace(label))
	if p := t.labelled(label, v); p != nil {
		return p
	}
	return t.labelled(strings.TrimPrefix(label, "#"), v)
}

// home also returns the entry of Conversations that decided, if one did.
func (t *Table) home(v visitor) (p *project, reason Reason, entry string) {
	for i := range t.projects {
		for _, e := range t.projects[i].conversations {
			if e == v.conversation {
				return &t.projects[i], ByConversation, e
			}
			if p == nil && matchWildcard(e, v.conversation) {
				p, entry = &t.projects[i], e
			}
		}
	}
	switch {
	case p != nil:
		return p, ByConversation, entry
	case v.ownerDirect:
		return t.fallback, ByDefault, ""
	}
	return nil, "", ""
}

// visitor is a conversation as admission sees it.
type visitor struct {
	conversation string
	ownerDirect  bool
}

// reaches is false for a nil project.
func (v visitor) reaches(p *project) bool {
	if p == nil || v.ownerDirect {
		return p != nil
	}
	for _, entry := range p.conversations {
		if matchWildcard(entry, v.conversation) {
			return true
		}
	}
	return false
}

// matchWildcard gives a meaning to * alone, since ids may hold any other character.
func matchWildcard(pattern, s string) bool {
	part, pattern, wild := strings.Cut(pattern, "*")
	if !wild {
		return part == s
	}
	s, ok := strings.CutPrefix(s, part)
	for ok {
		if part, pattern, wild = strings.Cut(pattern, "*"); !wild {
			return strings.HasSuffix(s, part)
		}
		_, s, ok = strings.Cut(s, part)
	}
	return false
}
