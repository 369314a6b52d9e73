package permission

import (
	"path"
	"slices"
	"strings"
	"unicode"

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
	// These tools tell the time, or load a skill, look for tools or plan. They
	// are written as bareName returns them.
	clockTools = []string{"date", "time", "now", "getdate", "gettime", "currenttime", "currentdate", "getcurrenttime", "getcurrentdate"}
	metaTools  = []string{"skill", "loadskill", "useskill", "activateskill", "skillview", "skillslist", "toolsearch", "searchtools", "todowrite", "updateplan"}
	shells     = []string{"sh", "bash", "zsh"}
)

// Counts reports whether a call satisfies require_tools: it completed, and did
// more than tell the time, load a skill, look for tools or use wegate's own.
// If there are patterns, its name, server or command must match one as well, in
// any letter case; * stands for any text.
func Counts(c agent.ToolCall, patterns []string) bool {
	if c.Status != agent.Completed || c.Kind == agent.Meta || c.Server == agent.OwnServer || idleTool(c) {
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

// idleTool recognises a tool that fetches nothing by its files, or else by its
// name. Many agents give no more than a title, such as "Skill: sales".
func idleTool(c agent.ToolCall) bool {
	switch title := strings.Fields(c.Name); {
	case c.Command != "" || len(title) == 0 && len(c.Paths) == 0:
		return false
	case len(c.Paths) > 0:
		return c.Kind == agent.Read && every(c.Paths, isSkill)
	case isSkill(title[len(title)-1]):
		return true
	}
	name := bareName(c.Name)
	return slices.Contains(clockTools, name) ||
		c.Server == "" && slices.Contains(metaTools, name)
}

// bareName returns the lower-case letters of a title, up to any arguments.
func bareName(title string) string {
	if i := strings.IndexAny(title, `:("+`); i >= 0 {
		title = title[:i]
	}
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, title)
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
				args = append(args, unquote(source(text, arg)))
			}
			if !idle(args, piped[n]) {
				working = append(working, strings.Join(args, " "))
			}
		}
		return true
	})
	return working
}

// unquote takes off one pair of quotes, so that those inside a script stay paired.
func unquote(s string) string {
	if n := len(s); n >= 2 && s[0] == s[n-1] && (s[0] == '"' || s[0] == '\'') {
		return s[1 : n-1]
	}
	return s
}

func source(text string, n syntax.Node) string {
	end := min(n.End().Offset(), uint(len(text)))
	return text[min(n.Pos().Offset(), end):end]
}

func idle(args []string, piped bool) bool {
	if len(args) > 1 && len(args[0]) > 1 && strings.HasSuffix(args[0], ":") { // a title, as in "Shell: date"
		args = args[1:]
	}
	for len(args) > 0 && (args[0] == "env" || args[0] == "command" || strings.Contains(args[0], "=")) {
		args = args[1:]
	}
	if len(args) == 0 {
		return true
	}
	program := strings.ToLower(path.Base(args[0]))
	if len(args) == 3 && slices.Contains(shells, program) && (args[1] == "-c" || args[1] == "-lc") {
		return len(workingCommands(args[2])) == 0
	}
	return slices.Contains(idlers, program) ||
		slices.Contains(viewers, program) && (piped || isSkill(args[len(args)-1]))
}
