package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/notes/search"
	"wegate/internal/turn"
	"wegate/internal/util/i18n"
)

func findCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "find WORDS",
		Short: helpText("搜索笔记", "Search the notes"),
		Long: helpText(
			`列出包含所有关键词的笔记，最相关的在前：标题、别名和标签优先于小标题，
小标题优先于正文。不区分大小写和全角半角。`,
			`List the notes in which every word occurs, best first: titles, aliases and tags
rank above headings, and headings above the text. Letter case and width do not matter.`,
		),
		Example: `  wegate find 日语 语法
  wegate find --project notes --limit 3 猫`,
		Args: cobra.MinimumNArgs(1),
	}
	project := cmd.Flags().String("project", "", helpText("只搜索叫这个`名字`的项目", "search only the project with this `name`"))
	limit := cmd.Flags().Int("limit", 10, helpText("最多列出几篇", "how many notes to list"))
	var result search.Result
	show := report(cmd, func(w printer, _ []search.Hit) { printHits(w, result) })
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *limit < 1 {
			return i18n.Errorf(sayBadLimit)
		}
		cfg, err := config.Load(string(o.Home), o.Env)
		if err != nil {
			return err
		}
		projects, err := searchedProjects(cfg, *project)
		if err != nil {
			return err
		}
		query := search.Query{Words: strings.Join(args, " "), Limit: *limit, Zone: cfg.Location}
		if result, err = search.Find(cmd.Context(), search.Folders(cfg, projects), query); err != nil {
			return err
		}
		if result.Unread > 0 {
			stderr(cmd).line(sayNotesLeftOut, result.Unread)
			printMissingFolders(stderr(cmd), cfg, projects)
		}
		return show(result.Hits)
	}
	return cmd
}

// searchedProjects returns the names of all projects, or only of the one that is named.
func searchedProjects(cfg *config.Config, name string) (names []string, err error) {
	if name != "" {
		p, err := projectNamed(cfg, name)
		if err != nil {
			return nil, err
		}
		return []string{p.Name}, nil
	}
	for _, p := range cfg.Projects {
		names = append(names, p.Name)
	}
	return names, nil
}

func printMissingFolders(w printer, cfg *config.Config, projects []string) {
	for _, name := range projects {
		if err := turn.CheckFolder(cfg.Project(name)); err != nil {
			w.line(sayProjectLeftOut, name, err)
		}
	}
}

func printHits(w printer, result search.Result) {
	for _, hit := range result.Hits {
		fmt.Fprintf(w, "%s: %s\n  %s  %s\n", hit.Project, hit.Path, hit.Day(), hit.Excerpt)
	}
	switch more := result.Total - len(result.Hits); {
	case result.Total == 0:
		w.line(sayNoHits)
	case more > 0:
		w.line(sayMoreHits, more)
	}
}

var (
	sayBadLimit     = i18n.Phrase{ZH: "--limit 至少是 1", EN: "--limit must be at least 1"}
	sayNotesLeftOut = i18n.Phrase{
		ZH: "wegate: 有 %d 篇笔记或文件夹没有搜索：不存在、读不了、还没下载，或者超过 16 MB",
		EN: "wegate: %d notes or folders were left out: they are missing, unreadable, not downloaded or over 16 MB",
	}
	sayProjectLeftOut = i18n.Phrase{ZH: "wegate: 没有搜索项目 %s：%v", EN: "wegate: the project %s was not searched: %v"}
	sayNoHits         = i18n.Phrase{ZH: "没有笔记同时包含这些词。", EN: "No note has all of those words."}
	sayMoreHits       = i18n.Phrase{ZH: "还有 %d 篇：可以再加一个词，或者调大 --limit。", EN: "%d more: add a word, or raise --limit."}
)
