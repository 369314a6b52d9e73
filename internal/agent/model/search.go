package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"wegate/internal/agent"
	"wegate/internal/util/textfile"
)

const (
	maxEntries    = 500
	maxMatches    = 100
	maxSearched   = 2 << 20 // bytes of a file whose lines are searched
	maxPattern    = 1 << 10
	excerptMargin = 120 // bytes shown on each side of a match
	searchTime    = 20 * time.Second
)

type listArgs struct{ Path string }

func (w workspace) planList(args listArgs, call *agent.ToolCall) (action, error) {
	at, err := w.target(cmp.Or(args.Path, "."), call)
	return func(context.Context) (string, error) { return list(at) }, err
}

func list(at place) (string, error) {
	root, err := os.OpenRoot(at.dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	if info, err := root.Stat(at.name); err != nil || !info.IsDir() {
		return "", cmp.Or(err, fmt.Errorf("%s is not a folder", at.name))
	}
	entries, err := fs.ReadDir(root.FS(), filepath.ToSlash(at.name))
	var b strings.Builder
	for _, e := range entries[:min(len(entries), maxEntries)] {
		b.WriteString(e.Name())
		if e.IsDir() {
			b.WriteByte('/')
		}
		b.WriteByte('\n')
	}
	if len(entries) > maxEntries {
		fmt.Fprintf(&b, "[%d more; search for a name to find them.]", len(entries)-maxEntries)
	}
	return b.String(), err
}

type searchArgs struct{ Pattern, Path string }

func (w workspace) planSearch(args searchArgs, call *agent.ToolCall) (action, error) {
	at, err := w.target(cmp.Or(args.Path, "."), call)
	if args.Pattern == "" || len(args.Pattern) > maxPattern {
		return nil, cmp.Or(err, fmt.Errorf("pattern must have 1 to %d bytes", maxPattern))
	}
	pattern, syntaxErr := regexp.Compile("(?i)" + args.Pattern)
	if syntaxErr != nil { // as with "C++" or "[[note", it was meant literally
		pattern, syntaxErr = regexp.Compile("(?i)" + regexp.QuoteMeta(args.Pattern))
	}
	return func(ctx context.Context) (string, error) { return w.search(ctx, at, pattern) }, cmp.Or(err, syntaxErr)
}

// skips reports whether a search leaves out a folder or file that it meets.
func (w workspace) skips(path string, d fs.DirEntry) bool {
	hidden := d.Name()[0] == '.'
	if d.IsDir() {
		return hidden || d.Name() == "node_modules" || w.closes(path)
	}
	return hidden && (w.limits.Tools.Guest || w.closes(path))
}

// search does not follow symlinks.
func (w workspace) search(ctx context.Context, at place, pattern *regexp.Regexp) (string, error) {
	root, err := os.OpenRoot(at.dir)
	if err != nil {
		return "", err
	}
	defer root.Close()
	ctx, cancel := context.WithTimeout(ctx, searchTime)
	defer cancel()
	var matches []string
	start := filepath.ToSlash(at.name)
	err = fs.WalkDir(root.FS(), start, func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil && name == start:
			return err
		case err == nil && name != start && w.skips(filepath.Join(at.dir, name), d):
			if d.IsDir() {
				return fs.SkipDir
			}
		case err == nil && d.Type().IsRegular():
			matches = append(matches, matchesIn(root, name, pattern)...)
		}
		if len(matches) > maxMatches {
			return fs.SkipAll
		}
		return ctx.Err()
	})
	if len(matches) > maxMatches || errors.Is(err, context.DeadlineExceeded) {
		matches, err = append(matches[:min(len(matches), maxMatches)], "[Stopped early; narrow the pattern or the path.]"), nil
	}
	if err != nil {
		return "", err
	}
	return cmp.Or(strings.Join(matches, "\n"), "No matches."), nil
}

func matchesIn(root *os.Root, name string, pattern *regexp.Regexp) (matches []string) {
	if pattern.MatchString(name) {
		matches = append(matches, name)
	}
	data, err := readIn(root, name, maxSearched)
	if err != nil {
		return matches
	}
	content, _ := textfile.Decode(data)
	if strings.Contains(content, "\x00") {
		return matches
	}
	n := 0
	for line := range strings.SplitSeq(content, "\n") {
		n++
		if at := pattern.FindStringIndex(line); at != nil {
			excerpt := line[max(at[0]-excerptMargin, 0):min(at[0]+excerptMargin, len(line))]
			if matches = append(matches, fmt.Sprintf("%s:%d: %s", name, n, strings.ToValidUTF8(excerpt, ""))); len(matches) > maxMatches {
				break
			}
		}
	}
	return matches
}
