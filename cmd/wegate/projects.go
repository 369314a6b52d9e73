package main

import (
	"strings"

	"github.com/spf13/cobra"

	"wegate/internal/agent"
	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/turn"
	"wegate/internal/util/i18n"
	"wegate/vaults"
)

type projectView struct {
	Name          string      `json:"name"`
	Dir           string      `json:"dir"`
	Default       bool        `json:"default"`
	Missing       bool        `json:"missing"`
	Vault         bool        `json:"vault"`
	Description   string      `json:"description,omitempty"`
	Agents        []string    `json:"agents"`
	Permissions   agent.Level `json:"permissions"`
	Aliases       []string    `json:"aliases,omitempty"`
	Keywords      []string    `json:"keywords,omitempty"`
	Conversations []string    `json:"conversations,omitempty"`
}

func projectsCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "projects",
		Short: helpText("列出项目，或者添加项目", "List the projects, or add one"),
		Example: `  wegate projects
  wegate projects add ~/vaults/japanese`,
		Args: cobra.NoArgs,
	}
	show := report(cmd, printProjects)
	cmd.RunE = func(*cobra.Command, []string) error {
		cfg, err := config.Load(string(o.Home), o.Env)
		if err != nil {
			return err
		}
		var views []projectView
		for _, p := range cfg.Projects {
			missing := turn.CheckFolder(p) != nil
			views = append(views, projectView{
				Name: p.Name, Dir: p.Dir, Default: p.Name == cfg.DefaultProject, Missing: missing,
				Vault: !missing && vaults.Open(p.Dir).IsVault, Description: p.Description, Agents: p.Agents, Permissions: p.Permissions,
				Aliases: p.Aliases, Keywords: p.Keywords, Conversations: p.Conversations,
			})
		}
		return show(views)
	}
	cmd.AddCommand(projectsAddCommand(o))
	return cmd
}

func printProjects(w printer, projects []projectView) {
	rows := [][]string{w.headings(sayProjectColumns)}
	for _, p := range projects {
		if p.Default {
			p.Name = w.Say(sayDefaultProject, p.Name)
		}
		if p.Missing {
			p.Dir = w.Say(sayMissingFolder, p.Dir)
		}
		rows = append(rows, []string{p.Name, strings.Join(p.Agents, " → "), p.Dir, strings.Join(p.Keywords, ", ")})
	}
	table(w, rows)
}

var (
	sayProjectColumns = i18n.Phrase{ZH: "项目\t智能体\t文件夹\t关键词", EN: "PROJECT\tAGENT\tFOLDER\tKEYWORDS"}
	sayDefaultProject = i18n.Phrase{ZH: "%s（默认）", EN: "%s (default)"}
	sayMissingFolder  = i18n.Phrase{ZH: "%s（不存在）", EN: "%s (missing)"}
)
