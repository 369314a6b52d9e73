package commands

import (
	"strings"

	"wegate/internal/util/i18n"
)

var projects = command{
	name: "projects", alias: "项目", audience: everyone, run: runProjects,
	help: i18n.Phrase{ZH: "列出项目", EN: "lists the projects"},
}

var (
	sayProjectsOpening = i18n.Phrase{ZH: "可以用的项目：", EN: "Your projects:"}
	sayProjectCurrent  = i18n.Phrase{ZH: "（当前）", EN: " (current)"}
	sayProjectKeywords = i18n.Phrase{ZH: " · 关键词：%s", EN: " · keywords: %s"}
)

func runProjects(r *Request) (Outcome, error) {
	current, err := r.currentProject()
	if err != nil {
		return Outcome{}, err
	}
	var lines []string
	for _, name := range r.Caller.Projects() {
		p := r.Rules.Project(name)
		line := "**" + name + "**"
		if p == current {
			line += r.say(sayProjectCurrent)
		}
		if p.Description != "" {
			line += " " + p.Description
		}
		if len(p.Keywords) > 0 {
			line += r.say(sayProjectKeywords, strings.Join(p.Keywords, ", "))
		}
		lines = append(lines, line)
	}
	return reply(r.say(sayProjectsOpening) + "\n" + bullets(lines))
}
