package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/util/i18n"
	"wegate/vaults"
)

func projectsAddCommand(o *daemon.Options) *cobra.Command {
	var p config.NewProject
	cmd := &cobra.Command{
		Use:   "add [DIR]",
		Short: helpText("添加一个文件夹或 Obsidian 仓库", "Add a folder or an Obsidian vault"),
		Long: helpText(
			"把一个文件夹，或者按名字把一个仓库加进配置。都不给时，列出 Obsidian 里的仓库供你选择。",
			"Add a folder, or a vault by its name, to the config. With neither, offer the vaults that Obsidian knows.",
		),
		Example: `  wegate projects add ~/vaults/japanese --keywords 日语学习,学习日语
  wegate projects add --vault GalaxyMe --name memo`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := ensureConfig(cmd, *o); err != nil {
				return err
			}
			if len(args) == 0 && p.Vault == "" {
				offered, err := offerVaults(cmd.Context(), stdout(cmd), *o)
				if err == nil && offered == 0 {
					err = i18n.Errorf(sayNoVaultLeft)
				}
				return err
			}
			if len(args) == 1 {
				if err := locate(*o, &p, args[0]); err != nil {
					return err
				}
			}
			p.Keywords = splitList(strings.Join(p.Keywords, ","))
			return addProject(cmd.Context(), stdout(cmd), *o, p)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&p.Name, "name", "", helpText("项目的名字（默认：文件夹的名字）", "the project's name (default: the folder's)"))
	flags.StringVar(&p.Vault, "vault", "", helpText("仓库在 Obsidian 里的名字，代替 DIR", "the vault's name in Obsidian, instead of DIR"))
	flags.StringVar(&p.Agent, "agent", "", helpText("项目的智能体（默认：和默认项目相同）", "its agent (default: the default project's)"))
	flags.StringVar(&p.Description, "description", "", helpText("说明哪些内容属于这个项目", "what belongs there"))
	flags.StringArrayVarP(&p.Keywords, "keywords", "k", nil, helpText("消息里出现这些关键词就交给它，用逗号分隔", "words that send a message there, with commas between"))
	flags.SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName {
		if name == "keyword" {
			name = "keywords"
		}
		return pflag.NormalizedName(name)
	})
	return cmd
}

// locate fills in p's folder from an argument: a folder, or else a vault's name.
func locate(o daemon.Options, p *config.NewProject, arg string) error {
	dir := arg
	if rest, ok := strings.CutPrefix(filepath.ToSlash(arg), "~/"); ok {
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
		return i18n.Errorf(sayNotAFolder, dir, err)
	}
	p.Vault = arg
	return nil
}

func system(o daemon.Options) vaults.System {
	return vaults.System{Home: o.Env.UserHome, Getenv: o.Env.Get}
}

func addProject(ctx context.Context, w printer, o daemon.Options, p config.NewProject) error {
	if p.Name == "" {
		p.Name = config.ProjectName(cmp.Or(p.Vault, filepath.Base(p.Dir)))
	}
	p.ClipLinks = true
	if err := config.AddProject(string(o.Home), o.Env, p); err != nil {
		return err
	}
	daemon.CatchUp(ctx, o)
	w.line(sayAddedProject, p.Name)
	cfg, err := config.Load(string(o.Home), o.Env)
	if err != nil {
		return err
	}
	printCapturePlace(w, cfg, cfg.Project(p.Name))
	return nil
}

// printCapturePlace shows where /note will write in a new project.
func printCapturePlace(w printer, cfg *config.Config, p *config.Project) {
	if p == nil {
		return
	}
	note, err := p.OpenVault().DailyNote(time.Now().In(cfg.Location))
	if err != nil {
		w.printError(err)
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
func offerVaults(ctx context.Context, w printer, o daemon.Options) (int, error) {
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
	fmt.Fprintln(w, lang.Say(sayFoundVaults))
	for i, v := range found {
		fmt.Fprintf(w, "  %d. %s  %s\n", i+1, v.Name, v.Path)
	}
	if !atTerminal() {
		fmt.Fprintln(w, lang.Say(sayHowToAddVault))
		return len(found), nil
	}
	picks, _ := ask(ctx, w, lang.Say(sayPickVaults))
	for pick := range strings.FieldsFuncSeq(picks, func(r rune) bool { return !unicode.IsDigit(r) }) {
		n, _ := strconv.Atoi(pick)
		if n < 1 || n > len(found) {
			fmt.Fprintln(w, lang.Say(sayNoSuchVault, pick))
			continue
		}
		keywords, _ := ask(ctx, w, lang.Say(sayAskKeywords, found[n-1].Name))
		if err := addProject(ctx, w, o, config.NewProject{Dir: found[n-1].Path, Keywords: splitList(keywords)}); err != nil {
			w.printError(err)
		}
	}
	return len(found), nil
}

var (
	sayFoundVaults   = i18n.Phrase{ZH: "找到这些 Obsidian 仓库：", EN: "Obsidian knows these vaults:"}
	sayPickVaults    = i18n.Phrase{ZH: "要把哪些加为项目？输入编号，直接回车跳过：", EN: "Add which as projects? Give their numbers, or press Enter for none: "}
	sayNoSuchVault   = i18n.Phrase{ZH: "没有编号为 %s 的仓库。", EN: "No vault has the number %s."}
	sayAskKeywords   = i18n.Phrase{ZH: "消息里出现哪些关键词时交给 %s？用逗号分隔，可以留空：", EN: "Which keywords send a message to %s? Put commas between them, or give none: "}
	sayHowToAddVault = i18n.Phrase{ZH: "添加方法：wegate projects add 路径 --keywords 关键词", EN: "To add one: wegate projects add PATH --keywords WORDS"}

	sayCapturesGoTo    = i18n.Phrase{ZH: "今天的随手记会写到 %s", EN: "Today's captures will go to %s"}
	sayFoundDatedNotes = i18n.Phrase{
		ZH: "仓库的设置里没有可用的日记文件夹，这个位置是按已有的日记找到的。如果不对，请修改 %s 里的 folder 和 format。",
		EN: "The vault's settings name no usable folder for daily notes, so this one was found from its dated notes. If it is wrong, edit folder and format in %s.",
	}
)

var (
	sayNoVaultLeft = i18n.Phrase{
		ZH: "Obsidian 里没有可以添加的仓库了：请指定文件夹，比如 `wegate projects add ~/notes`",
		EN: "no vault that Obsidian knows is left to add: give a folder, as in `wegate projects add ~/notes`",
	}
	sayNotAFolder = i18n.Phrase{
		ZH: "%s 不是文件夹：请先创建它，或者检查路径（%w）",
		EN: "%s is not a folder: create it, or check the path (%w)",
	}
	sayAddedProject = i18n.Phrase{
		ZH: "已添加 %s。消息以 #%[1]s 开头就会交给它；用 `wegate explain 消息` 可以查看任何消息的去向。",
		EN: "Added %s. Start a message with #%[1]s to send it there; `wegate explain TEXT` shows where any would go.",
	}
)
