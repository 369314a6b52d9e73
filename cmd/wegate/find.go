package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/notes/search"
)

func findCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "find WORDS",
		Short: "Search the notes",
		Long: `List the notes in which every word occurs, best first: titles, aliases and tags
rank above headings, and headings above the text. Letter case and width do not matter.`,
		Example: `  wegate find 日语 语法
  wegate find --project notes --limit 3 猫`,
		Args: cobra.MinimumNArgs(1),
	}
	project := cmd.Flags().String("project", "", "search only the project with this `name`")
	limit := cmd.Flags().Int("limit", 10, "how many notes to list")
	var result search.Result
	show := report(cmd, func(w printer, _ []search.Hit) { printHits(w, result) })
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *limit < 1 {
			return errors.New("--limit must be at least 1")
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
			fmt.Fprintf(cmd.ErrOrStderr(), "wegate: %d notes or folders were left out: they are missing, unreadable, not downloaded or over 16 MB\n", result.Unread)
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

func printHits(w printer, result search.Result) {
	for _, hit := range result.Hits {
		fmt.Fprintf(w, "%s: %s\n  %s  %s\n", hit.Project, hit.Path, hit.Day(), hit.Excerpt)
	}
	switch more := result.Total - len(result.Hits); {
	case result.Total == 0:
		fmt.Fprintln(w, "No note has all of those words.")
	case more > 0:
		fmt.Fprintf(w, "%d more: add a word, or raise --limit.\n", more)
	}
}
