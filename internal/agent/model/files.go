package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/util/safefs"
	"wegate/internal/util/sandbox"
	"wegate/internal/util/textfile"
)

const pageSize = maxResult - 200 // leaves room to say where to go on

// target finds the path of a call in the project, in sandbox_paths, or for
// reading in a skill's folder, and notes it in the call.
func (w workspace) target(path string, call *agent.ToolCall) (place, error) {
	if path == "" {
		return place{}, errors.New("path is missing")
	}
	at, err := locate(w.Dir, path)
	if errors.Is(err, safefs.ErrOutside) && call.Kind == agent.Read && filepath.IsAbs(path) {
		for _, s := range w.Skills() {
			if inSkill, skillErr := locate(filepath.Dir(s.Path), path); skillErr == nil {
				at, err = inSkill, nil
				break
			}
		}
	}
	if errors.Is(err, safefs.ErrOutside) && filepath.IsAbs(path) && w.opens(path, call.Kind) {
		folder := filepath.Dir(w.limits.Reach.Deciding(path).Path)
		at, err = locate(folder, path)
	}
	switch {
	case err == nil:
		path = at.abs()
	case !filepath.IsAbs(path):
		path = safefs.Abs(w.Dir, path)
	}
	call.Paths = []string{path}
	return at, err
}

// opens reports whether the turn's limits expressly let a kind of call use path.
func (w workspace) opens(path string, kind agent.ToolKind) bool {
	needed := sandbox.Write
	if kind == agent.Read {
		needed = sandbox.Read
	}
	return w.limits.Reach != nil && w.limits.Reach.Access(path) >= needed
}

// closes reports whether the turn's limits keep it from path.
func (w workspace) closes(path string) bool {
	return w.limits.Reach != nil && !w.opens(path, agent.Read)
}

type readArgs struct {
	Path string
	Line int
}

func (w workspace) planRead(args readArgs, call *agent.ToolCall) (action, error) {
	at, err := w.target(args.Path, call)
	return func(ctx context.Context) (string, error) {
		content, err := w.textOf(ctx, at)
		return page(content, args.Line), err
	}, err
}

// textOf returns the text of a text file or of a document.
func (w workspace) textOf(ctx context.Context, at place) (string, error) {
	if w.Documents != nil {
		if d := w.Documents(w.limits.Tools.Sender); d.Reads(at.name) || d.NeedsConverter(at.name) {
			return d.Text(ctx, at.abs())
		}
	}
	content, _, err := at.readText()
	return content, err
}

// page returns as many lines as fit, from the line numbered first.
func page(content string, first int) string {
	var b strings.Builder
	n := 0
	for line := range strings.Lines(content) {
		if n++; n < first {
			continue
		}
		if b.Len() > 0 && b.Len()+len(line) > pageSize {
			return fmt.Sprintf("%s[The file goes on: read it from line %d.]", &b, n)
		}
		b.WriteString(clip(line, pageSize))
	}
	if n > 0 && n < first {
		return fmt.Sprintf("[The file has only %d lines.]", n)
	}
	return b.String()
}

type writeArgs struct {
	Path    string
	Content *string
	Append  bool
}

func (w workspace) planWrite(args writeArgs, call *agent.ToolCall) (action, error) {
	at, err := w.target(args.Path, call)
	if args.Content == nil {
		return nil, cmp.Or(err, errors.New("content is missing"))
	}
	return func(context.Context) (string, error) {
		old, format, err := at.readText()
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
		if !args.Append || old == "" {
			return save(at, *args.Content, textfile.Format{})
		}
		return save(at, strings.TrimSuffix(old, "\n")+"\n"+*args.Content, format)
	}, err
}

type editArgs struct {
	Path, Old string
	New       *string
}

func (w workspace) planEdit(args editArgs, call *agent.ToolCall) (action, error) {
	at, err := w.target(args.Path, call)
	if args.Old == "" || args.New == nil {
		return nil, cmp.Or(err, errors.New("old or new is missing"))
	}
	return func(context.Context) (string, error) {
		content, format, err := at.readText()
		if err != nil {
			return "", err
		}
		if n := strings.Count(content, args.Old); n != 1 {
			return "", fmt.Errorf("old occurs %d times in %s; read the file, and give text that occurs once", n, at.name)
		}
		return save(at, strings.Replace(content, args.Old, *args.New, 1), format)
	}, err
}

// save writes content in the file's own format.
func save(at place, content string, format textfile.Format) (string, error) {
	if format.Damaged() {
		return "", fmt.Errorf("%s holds bytes that are not text, which a change would destroy", at.name)
	}
	data, err := format.Encode(content)
	if err != nil {
		return "", fmt.Errorf("%s is %w", at.name, err)
	}
	if err := at.write(data); err != nil {
		return "", err
	}
	return "Saved " + filepath.ToSlash(at.name), nil
}

type skillArgs struct{ Name string }

func (w workspace) planSkill(args skillArgs, _ *agent.ToolCall) (action, error) {
	var names []string
	for _, s := range w.Skills() {
		if strings.EqualFold(s.Name, strings.TrimPrefix(args.Name, "/")) {
			return func(context.Context) (string, error) {
				content, err := textfile.Read(s.Path)
				if err != nil {
					return "", err
				}
				return "[" + s.Path + "]\n" + page(content, 1), nil
			}, nil
		}
		names = append(names, s.Name)
	}
	return nil, fmt.Errorf("there is no skill %q; the skills are %q", args.Name, names)
}
