package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/ops/importer"
	"wegate/internal/ops/importer/source"
	"wegate/internal/util/i18n"
)

func importCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import",
		Short: helpText("从 Hermes 或 OpenClaw 迁移过来", "Move in from Hermes or OpenClaw"),
		Example: `  wegate import hermes --dry-run
  wegate import openclaw`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	hermes := helpText("接手 Hermes 的微信登录、记忆、技能、模型服务和任务", "Take over the WeChat login, memory, skills, providers and jobs of Hermes")
	openClaw := helpText("接手 OpenClaw 的微信登录和允许使用的用户", "Take over the WeChat login and allowed users of OpenClaw")
	cmd.AddCommand(
		importFrom(o, "hermes", source.Hermes, hermes, "$HERMES_HOME"),
		importFrom(o, "openclaw", source.OpenClaw, openClaw, "$OPENCLAW_STATE_DIR"),
	)
	return cmd
}

func importFrom(o *daemon.Options, name string, read func(env config.Env, dir, profile string) (*source.Setup, error), short, variable string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   name + " [DIR]",
		Short: short,
		Long: fmt.Sprintf(helpText(
			`%s。
它会先列出计划并询问你，只添加 wegate 还没有的东西，不会改动 DIR。
请先停掉旧网关。DIR 默认是 %s，没有设置则是 ~/.%s。`,
			`%s.
It shows its plan and asks, adds only what wegate lacks, and never changes DIR.
Stop the old gateway first. DIR is %s, else ~/.%s unless you give it.`,
		), short, variable, name),
		Example: fmt.Sprintf("  wegate import %s --dry-run\n  wegate import %[1]s --profile work --yes", name),
		Args:    cobra.MaximumNArgs(1),
	}
	flags := cmd.Flags()
	from := flags.String("from", "", helpText("要读取的`文件夹`，代替 DIR", "the `folder` to read, in place of DIR"))
	profile := flags.String("profile", "", helpText("要读取的 profile 的`名字`", "the `name` of the profile to read"))
	yes := flags.BoolP("yes", "y", false, helpText("不询问，直接导入", "do not ask"))
	dryRun := flags.Bool("dry-run", false, helpText("只列出计划，不做任何改动", "show the plan, and change nothing"))
	show := report(cmd, printImport)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		dir := strings.Join(args, "")
		if dir != "" && *from != "" {
			return i18n.Errorf(sayFolderTwice)
		}
		prepare := func() (*importer.Plan, error) {
			defer startProgress(cmd, sayReadingSetup.With()).stop()
			setup, err := read(o.Env, cmp.Or(dir, *from), *profile)
			if err != nil {
				return nil, err
			}
			return importer.Prepare(*o, setup)
		}
		plan, err := prepare()
		if err != nil {
			return err
		}
		if *dryRun || !*yes && plan.Count(importer.Add) == 0 {
			return show(plan)
		}
		if !*yes {
			if agreed, err := confirmImport(cmd, plan, show); !agreed {
				return err
			}
			// The old gateway may have moved its cursor until it was stopped, just now.
			if plan, err = prepare(); err != nil {
				return err
			}
		}
		if err := applyImport(cmd, plan); err != nil {
			return err
		}
		if err := show(plan); err != nil || plan.Count(importer.Failed) == 0 {
			return err
		}
		return errReported
	}
	return cmd
}

func applyImport(cmd *cobra.Command, plan *importer.Plan) error {
	p := startProgress(cmd, sayImporting.With(plan.Product))
	defer p.stop()
	plan.Writing = func(item importer.Item) { p.set(sayImporting.With(item.Name)) }
	return plan.Apply(cmd.Context())
}

// confirmImport shows the plan and asks. With no answer to be had, as in a
// script, showing it is all that the command does.
func confirmImport(cmd *cobra.Command, plan *importer.Plan, show func(*importer.Plan) error) (agreed bool, err error) {
	w := stdout(cmd)
	if wantsJSON(cmd) {
		w = stderr(cmd)
	}
	printPlan(w, plan)
	answer, answered := ask(cmd.Context(), w, w.Say(sayConfirmImport))
	fmt.Fprintln(w)
	switch {
	case slices.Contains([]string{"y", "yes", "是", "好"}, strings.ToLower(answer)):
		return true, nil
	case answered || cmd.Context().Err() != nil:
		return false, i18n.Errorf(sayDeclined)
	case wantsJSON(cmd):
		return false, show(plan)
	}
	w.line(sayNeedsYes)
	return false, nil
}

func printImport(w printer, plan *importer.Plan) {
	printPlan(w, plan)
	switch {
	case plan.Count(importer.Failed) > 0:
		w.line(sayPartlyImported)
	case plan.Count(importer.Add) == 0:
		w.line(sayNothingNew)
	case plan.Applied:
		w.line(sayImportDone)
	default:
		w.line(sayDryRun)
	}
}

func printPlan(w printer, plan *importer.Plan) {
	w.line(sayImportFromTo, plan.Product, plan.Source, plan.Home)
	adding := sayToImport
	if plan.Applied {
		adding = sayImported
	}
	for _, group := range []struct {
		action importer.Action
		title  i18n.Phrase
	}{
		{importer.Add, adding}, {importer.Present, sayAlreadyThere}, {importer.Skip, sayNotCarried},
		{importer.Note, sayToCheck}, {importer.Failed, sayImportFailed},
	} {
		var lines []string
		for _, item := range plan.Items {
			if item.Action == group.action {
				lines = append(lines, pad(item.PartIn(w.Language), 9)+" "+w.Say(sayWithDetail, item.Name, plan.Describe(item, w.Language)))
			}
		}
		section(w, w.Say(group.title), strings.Join(lines, "\n"))
	}
	section(w, w.Say(sayWarning), plan.Caution().In(w.Language))
}

var (
	sayReadingSetup  = i18n.Phrase{ZH: "正在读取旧网关的设置……", EN: "Reading the old gateway's set-up…"}
	sayImporting     = i18n.Phrase{ZH: "正在导入 %s……", EN: "Importing %s…"}
	sayFolderTwice   = i18n.Phrase{ZH: "文件夹只能指定一次：写成 DIR，或者用 --from", EN: "give the folder once: as DIR, or with --from"}
	sayConfirmImport = i18n.Phrase{
		ZH: "\n旧网关已经停了吗？要按这个计划导入吗？[y/N] ",
		EN: "\nIs the old gateway stopped, and shall this be imported? [y/N] ",
	}
	sayDeclined = i18n.Phrase{ZH: "什么都没改", EN: "nothing was changed"}
	sayNeedsYes = i18n.Phrase{
		ZH: "什么都没改。要想不经询问直接导入，请加上 --yes。",
		EN: "Nothing was changed. To import this without an answer, add --yes.",
	}
	sayPartlyImported = i18n.Phrase{
		ZH: "\n有些内容没能导入。解决问题后再导入一次，已有的内容不会重复。",
		EN: "\nSome parts failed. Mend the cause and import again: what is there already is left alone.",
	}
	sayNothingNew = i18n.Phrase{ZH: "\n没有新内容可导入，所以什么都没改。", EN: "\nThere is nothing new to import, so nothing was changed."}
	sayImportDone = i18n.Phrase{
		ZH: "\n导入完成。用 `wegate doctor` 检查结果，用 `wegate start` 启动。",
		EN: "\nDone. `wegate doctor` checks the result, and `wegate start` serves it.",
	}
	sayDryRun = i18n.Phrase{
		ZH: "\n什么都没改。要导入，请去掉 --dry-run、加上 --yes 再运行。",
		EN: "\nNothing was changed. To import this, run the command with --yes, and without --dry-run.",
	}
	sayImportFromTo = i18n.Phrase{ZH: "从 %s（%s）导入到 %s", EN: "From %s in %s, to %s"}
	sayToImport     = i18n.Phrase{ZH: "将要导入", EN: "To import"}
	sayImported     = i18n.Phrase{ZH: "已导入", EN: "Imported"}
	sayAlreadyThere = i18n.Phrase{ZH: "已经有了", EN: "Already there"}
	sayNotCarried   = i18n.Phrase{ZH: "不会导入", EN: "Not carried over"}
	sayToCheck      = i18n.Phrase{ZH: "请留意", EN: "To check"}
	sayImportFailed = i18n.Phrase{ZH: "导入失败", EN: "Failed"}
	sayWarning      = i18n.Phrase{ZH: "注意", EN: "Warning"}
)
