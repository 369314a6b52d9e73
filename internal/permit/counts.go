package permit

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"wegate/internal/agent"
)

var (
	// idlers are programs that fetch nothing.
	idlers = []string{
		"date", "gdate", "get-date", "timedatectl", "cal", "echo", "printf", "write-output",
		"true", "false", ":", "test", "[", "cd", "pwd", "sleep", "whoami", "hostname", "uname", "which", "exit",
	}
	// viewers show the files that they are given, or else their input.
	viewers = []string{"cat", "head", "tail", "sed", "awk", "grep", "cut", "tr", "sort", "wc", "nl", "less", "type", "get-content"}
)

// Counts reports whether a call satisfies require_tools: it completed, and did
// more than tell the time, load a skill, look for tools or use wegate's own.
// If there are patterns, its name, server or command must match one as well, in
// any letter case; * stands for any text.
func Counts(c agent.ToolCall, patterns []string) bool {
	if c.Status != agent.Completed || c.Kind == agent.Meta || c.Server == agent.OwnServer ||
		c.Kind == agent.Read && len(c.Paths) > 0 && every(c.Paths, isSkill) {
		return false
	}
	names := []string{c.Name}
	if c.Server != "" {
		names = append(names, c.Server, c.Server+"."+c.Name, "mcp__"+c.Server+"__"+c.Name)
	}
	if c.Command != "" {
		working := workingCommands(c.Command)
		if len(working) == 0 {
			return false
		}
		if strings.Contains(c.Name, c.Command) {
			names = nil // a title that repeats the command, echoes and all
		}
		names = append(names, working...)
	}
	return len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool {
		w := word(strings.Split(strings.ToLower(pattern), "*"))
		return slices.ContainsFunc(names, func(name string) bool {
			// As in allow_commands, "revenue.py *" needs no argument.
			return w.match(strings.ToLower(name)) || w.match(strings.ToLower(name)+" ")
		})
	})
}

func isSkill(file string) bool {
	return strings.EqualFold(path.Base(strings.ReplaceAll(file, `\`, "/")), "SKILL.md")
}

// workingCommands returns the text of each command in a script that may fetch data.
func workingCommands(text string) []string {
	file, err := parseShell(text)
	if err != nil {
		return []string{text}
	}
	var working []string
	piped := map[syntax.Command]bool{}
	syntax.Walk(file, func(node syntax.Node) bool {
		switch n := node.(type) {
		case *syntax.BinaryCmd:
			piped[n.Y.Cmd] = n.Op == syntax.Pipe
		case *syntax.CallExpr:
			var args []string
			for _, arg := range n.Args {
				args = append(args, strings.Trim(source(text, arg), `"'`))
			}
			if !idle(args, piped[n]) {
				working = append(working, strings.Join(args, " "))
			}
		}
		return true
	})
	return working
}

func source(text string, n syntax.Node) string {
	end := min(n.End().Offset(), uint(len(text)))
	return text[min(n.Pos().Offset(), end):end]
}

func idle(args []string, piped bool) bool {
	for len(args) > 0 && (args[0] == "env" || args[0] == "command" || strings.Contains(args[0], "=")) {
		args = args[1:]
	}
	if len(args) == 0 {
		return true
	}
	program := strings.ToLower(path.Base(args[0]))
	return slices.Contains(idlers, program) ||
		slices.Contains(viewers, program) && (piped || isSkill(args[len(args)-1]))
}
