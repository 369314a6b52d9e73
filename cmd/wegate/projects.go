package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"wegate/internal/agent"
	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/turn"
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
	cmd := &cobra.Command{Use: "projects", Short: "List the projects, or add one", Args: cobra.NoArgs}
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
	rows := [][]string{{"PROJECT", "AGENT", "FOLDER", "KEYWORDS"}}
	for _, p := range projects {
		if p.Default {
			p.Name += " (default)"
		}
		if p.Missing {
			p.Dir += " (missing)"
		}
		rows = append(rows, []string{p.Name, strings.Join(p.Agents, " → "), p.Dir, strings.Join(p.Keywords, ", ")})
	}
	table(w, rows)
}

func projectsAddCommand(o *daemon.Options) *cobra.Command {
	var p config.NewProject
	cmd := &cobra.Command{
		Use:   "add [DIR]",
		Short: "Add a folder or an Obsidian vault",
		Long:  "Add a folder, or a vault by its name, to the config. With neither, offer the vaults that Obsidian knows.",
		Example: `  wegate projects add ~/vaults/japanese --keywords 日语学习,学习日语
  wegate projects add --vault GalaxyMe --name memo`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := ensureConfig(cmd.Context(), *o); err != nil {
				return err
			}
			if len(args) == 0 && p.Vault == "" {
				offered, err := offerVaults(cmd.Context(), withOutput(*o, cmd.OutOrStdout()))
				if err == nil && offered == 0 {
					err = errors.New("no vault that Obsidian knows is left to add: give a folder, as in `wegate projects add ~/notes`")
				}
				return err
			}
			if len(args) == 1 {
				if err := locate(*o, &p, args[0]); err != nil {
					return err
				}
			}
			p.Keywords = splitList(strings.Join(p.Keywords, ","))
			return addProject(cmd.Context(), withOutput(*o, cmd.OutOrStdout()), p)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&p.Name, "name", "", "the project's name (default: the folder's)")
	flags.StringVar(&p.Vault, "vault", "", "the vault's name in Obsidian, instead of DIR")
	flags.StringVar(&p.Agent, "agent", "", "its agent (default: the default project's)")
	flags.StringVar(&p.Description, "description", "", "what belongs there")
	flags.StringArrayVarP(&p.Keywords, "keywords", "k", nil, "words that send a message there, with commas between")
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "keyword" {
			name = "keywords"
		}
		return pflag.NormalizedName(name)
	})
	return cmd
}

func withOutput(o daemon.Options, w io.Writer) daemon.Options {
	o.Log = w
	return o
}

// locate fills in p's folder from an argument: a folder, or else a vault's name.
func locate(o daemon.Options, p *config.NewProject, arg string) error {
	dir := arg
	if rest, ok := strings.CutPrefix(arg, "~/"); ok {
		dir = filepath.Join(o.Env.UserHome, rest)
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return err
	}
	if info, err := os.Stat(dir); err == nil && info.IsDir() {
		p.Dir = dir
		return nil
	}
	if _, err := vaults.Find(system(o), arg); err != nil {
		return fmt.Errorf("%s is not a folder: create it, or check the path (%w)", dir, err)
	}
	p.Vault = arg
	return nil
}

func system(o daemon.Options) vaults.System {
	return vaults.System{Home: o.Env.UserHome, Getenv: o.Env.Get}
}

func addProject(ctx context.Context, o daemon.Options, p config.NewProject) error {
	if p.Name == "" {
		p.Name = config.ProjectName(cmp.Or(p.Vault, filepath.Base(p.Dir)))
	}
	p.ClipLinks = true
	if err := config.AddProject(string(o.Home), o.Env, p); err != nil {
		return err
	}
	daemon.CatchUp(ctx, o)
	fmt.Fprintf(o.Log, "Added %s. Start a message with #%[1]s to send it there; `wegate explain TEXT` shows where any would go.\n", p.Name)
	cfg, err := config.Load(string(o.Home), o.Env)
	if err != nil {
		return err
	}
	printCapturePlace(o.Log, cfg, cfg.Project(p.Name))
	return nil
}

// printCapturePlace shows where /note will write in a new project.
func printCapturePlace(w io.Writer, cfg *config.Config, p *config.Project) {
	if p == nil {
		return
	}
	note, err := p.OpenVault().DailyNote(time.Now().In(cfg.Location))
	if err != nil {
		fmt.Fprintln(w, "wegate:", err)
		return
	}
	fmt.Fprintln(w, cfg.Language.Say(sayCapturesGoTo, note))
	if p.Capture.Folder != "" {
		fmt.Fprintln(w, cfg.Language.Say(sayFoundDatedNotes, cfg.Path))
	}
}

func splitList(text string) (items []string) {
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(",，、", r) }) {
		item = strings.TrimSpace(item)
		if item != "" {
			items = append(items, item)
		}
	}
	return items
}

// offerVaults lists Obsidian's vaults that are no project yet and, at a
// terminal, adds those that the person picks. It returns how many it listed.
func offerVaults(ctx context.Context, o daemon.Options) (int, error) {
	cfg, err := config.Load(string(o.Home), o.Env)
	if err != nil {
		return 0, err
	}
	found, _ := vaults.List(system(o))
	found = slices.DeleteFunc(found, func(v vaults.Entry) bool {
		return slices.ContainsFunc(cfg.Projects, func(p *config.Project) bool { return p.Dir == v.Path })
	})
	if len(found) == 0 {
		return 0, nil
	}
	lang := cfg.Language
	fmt.Fprintln(o.Log, lang.Say(sayFoundVaults))
	for i, v := range found {
		fmt.Fprintf(o.Log, "  %d. %s  %s\n", i+1, v.Name, v.Path)
	}
	if !atTerminal() {
		fmt.Fprintln(o.Log, lang.Say(sayHowToAddVault))
		return len(found), nil
	}
	picks, _ := ask(ctx, o.Log, lang.Say(sayPickVaults))
	for pick := range strings.FieldsFuncSeq(picks, func(r rune) bool { return !unicode.IsDigit(r) }) {
		n, _ := strconv.Atoi(pick)
		if n < 1 || n > len(found) {
			fmt.Fprintln(o.Log, lang.Say(sayNoSuchVault, pick))
			continue
		}
		keywords, _ := ask(ctx, o.Log, lang.Say(sayAskKeywords, found[n-1].Name))
		if err := addProject(ctx, o, config.NewProject{Dir: found[n-1].Path, Keywords: splitList(keywords)}); err != nil {
			fmt.Fprintln(o.Log, "wegate:", err)
		}
	}
	return len(found), nil
}
