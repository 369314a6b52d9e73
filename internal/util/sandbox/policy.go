// Package sandbox has the operating system confine a program, and all that it
// starts, to a list of paths. It uses Landlock on Linux and sandbox-exec on
// macOS. The network is not limited.
package sandbox

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
)

// ErrUnavailable means that this system cannot confine a program.
var ErrUnavailable = i18n.Errorf(sayUnavailable)

// Access is what may be done with a path and all that is below it.
type Access int

// The kinds of access, from least to most.
const (
	Closed Access = iota
	Read          // read, list and run; connect, if the rule names a socket
	Write         // also create, change, remove and connect
)

// Rule gives access to one absolute path, which need not exist.
type Rule struct {
	Path   string
	Access Access
}

// holds reports whether a path without symlinks is the rule's, or lies below it.
func (r Rule) holds(path string) bool {
	rest, ok := strings.CutPrefix(path, r.Path)
	return ok && (rest == "" || os.IsPathSeparator(rest[0]) || os.IsPathSeparator(r.Path[len(r.Path)-1]))
}

// Policy is what a confined program may reach. The rule with the longest path
// that holds a file decides, and a file that no rule holds is closed. The zero
// value closes everything.
type Policy struct {
	rules []Rule // without symlinks; a folder comes before what is in it
}

// Set gives paths an access, in place of any that exactly those paths had.
// Symlinks are followed now, so a link in an open folder opens nothing.
func (p *Policy) Set(access Access, paths ...string) {
	for _, path := range paths {
		target, err := safefs.Real(path)
		if path == "" || err != nil {
			continue // no program could reach it either
		}
		i, found := slices.BinarySearchFunc(p.rules, target, func(r Rule, path string) int { return cmp.Compare(r.Path, path) })
		if found {
			p.rules[i].Access = access
		} else {
			p.rules = slices.Insert(p.rules, i, Rule{target, access})
		}
	}
}

// Allow is Set for those of the paths that have less access so far.
func (p *Policy) Allow(access Access, paths ...string) {
	for _, path := range paths {
		if p.Access(path) < access {
			p.Set(access, path)
		}
	}
}

// Access returns what may be done with a path.
func (p *Policy) Access(path string) Access { return p.Deciding(path).Access }

// Deciding returns the rule that decides about a path, or the zero Rule.
func (p *Policy) Deciding(path string) Rule {
	target, err := safefs.Real(path)
	if err != nil {
		return Rule{}
	}
	for _, r := range slices.Backward(p.rules) {
		if r.holds(target) {
			return r
		}
	}
	return Rule{}
}

// ClosesPartOf reports whether something closed exists inside a folder, which a
// search of that folder would meet.
func (p *Policy) ClosesPartOf(folder string) bool {
	folder, _ = safefs.Real(folder)
	return slices.ContainsFunc(p.rules, func(r Rule) bool {
		if r.Access != Closed || !safefs.Within(folder, r.Path) {
			return false
		}
		_, err := os.Lstat(r.Path)
		return err == nil
	})
}

// Rules returns the rules, each folder before what is in it.
func (p *Policy) Rules() []Rule { return slices.Clone(p.rules) }

// Command is a program to execute.
type Command struct {
	Path string   // absolute
	Args []string // starting with its name
	Env  []string
}

var sayUnavailable = i18n.Phrase{ZH: "这个系统无法把程序关进沙箱", EN: "this system cannot confine a program"}
