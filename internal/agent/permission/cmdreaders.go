package permission

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// The switches that only choose what is shown.
var (
	dirSwitch     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?i)/([bsw]|a:?[-dh]*|o:?[-degns]*)$`) })
	findstrSwitch = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?i)/[beilmnrsvx]+$`) })
)

// typeOrDir judges one of those two commands of cmd's own.
func (r *reading) typeOrDir(name string, args []string) bool {
	recurses := slices.ContainsFunc(args, func(arg string) bool { return strings.EqualFold(arg, "/s") })
	paths := slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return name == "dir" && dirSwitch().MatchString(arg) })
	if len(paths) == 0 {
		paths = []string{"."}
	}
	return every(paths, func(path string) bool {
		switch {
		case strings.ContainsAny(path, "/,;="): // a switch, or another path, begins there
			return false
		case recurses:
			return r.tree(path)
		}
		return r.files(path, false)
	})
}

// findstr judges `findstr SWITCHES TEXT FILES`, where /c:TEXT may stand for TEXT.
func (r *reading) findstr(args []string) bool {
	recurses, hasText := false, false
	for len(args) > 0 && strings.HasPrefix(args[0], "/") {
		option := strings.ToLower(args[0])
		switch {
		case strings.HasPrefix(option, "/c:"):
			hasText = true
		case findstrSwitch().MatchString(option):
			recurses = recurses || strings.Contains(option, "s")
		default:
			return false
		}
		args = args[1:]
	}
	if slices.ContainsFunc(args, func(arg string) bool { return arg == "" || arg[0] == '-' }) {
		return false // a switch may begin with a dash too
	}
	if !hasText && len(args) > 0 {
		args = args[1:]
	}
	return every(args, func(path string) bool { return r.files(path, recurses) })
}
