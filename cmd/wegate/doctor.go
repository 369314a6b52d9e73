package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"wegate/internal/daemon"
	"wegate/internal/ops/doctor"
	"wegate/internal/util/i18n"
)

func doctorCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: helpText("检查哪里有问题，并给出解决办法", "Find what is wrong with the set-up, and how to mend it"),
		Long: helpText(`检查配置、项目、智能体、MCP 服务、任务、登录、数据库、文件权限和磁盘空间，
以及当前终端和后台服务的差异。不会输出任何密钥。有故障时退出码为 1；
警告（比如网关没有运行）不算故障。`,
			`Check the config, projects, agents, MCP servers, jobs, logins, the store, file modes
and disk space, and what differs between this shell and the service. It prints no
secret, and exits 1 on a fault. A warning, such as a stopped gateway, is not one.`),
		Example: "  wegate doctor\n  wegate doctor --ask-models",
		Args:    cobra.NoArgs,
	}
	var options doctor.Options
	cmd.Flags().BoolVar(&options.AskModels, "ask-models", false,
		helpText("再给每个智能体发一条简短的请求，会花掉少量 token", "also send each agent one short request, which spends a few tokens"))
	cmd.Flags().BoolVar(&options.CanStart, "can-start", false,
		helpText("只检查配置、数据库格式和智能体", "check only the config, the store's format and the agents"))
	show := report(cmd, printFindings)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		options.Options = *o
		options.Language = i18n.English
		if !wantsJSON(cmd) {
			options.Language = stdout(cmd).Language
		}
		working := startProgress(cmd, sayExamining.With())
		options.Progress = working.set
		found := doctor.Examine(cmd.Context(), options)
		working.stop()
		if err := cmd.Context().Err(); err != nil {
			return err
		}
		if err := show(found); err != nil || found.Faults == 0 {
			return err
		}
		return errReported
	}
	return cmd
}

func printFindings(w printer, r doctor.Report) {
	if isTerminal(w.stream) {
		printFindingColumns(w, r.Findings)
	} else {
		printFindingLines(w, r.Findings)
	}
	fmt.Fprintln(w)
	w.line(sayFindingCounts, r.Faults, r.Warnings)
}

// printFindingColumns is for a person.
func printFindingColumns(w printer, findings []doctor.Finding) {
	var rows [][]string
	for _, f := range findings {
		lines := strings.Split(f.Shown.Problem, "\n")
		rows = append(rows, []string{w.Say(sayLevel[f.Level]), f.Shown.Check, lines[0]})
		for _, line := range lines[1:] {
			rows = append(rows, []string{"", "", line})
		}
		if f.Shown.Remedy != "" {
			rows = append(rows, []string{"", "", "→ " + f.Shown.Remedy})
		}
	}
	table(w, rows)
}

// printFindingLines is for a pipe, where a script may depend on the form.
func printFindingLines(w printer, findings []doctor.Finding) {
	const indent = "         "
	for _, f := range findings {
		fmt.Fprintf(w, "%-*s%s: %s\n", len(indent), f.Level, f.Check, strings.ReplaceAll(f.Detail, "\n", "\n"+indent))
		if f.Remedy != "" {
			fmt.Fprintf(w, "%s→ %s\n", indent, f.Remedy)
		}
	}
}

var (
	sayExamining     = i18n.Phrase{ZH: "正在检查", EN: "Checking"}
	sayFindingCounts = i18n.Phrase{ZH: "故障 %d 个，警告 %d 个。", EN: "Faults: %d. Warnings: %d."}
	sayLevel         = map[doctor.Level]i18n.Phrase{
		doctor.OK:      {ZH: "正常", EN: "ok"},
		doctor.Warning: {ZH: "警告", EN: "warning"},
		doctor.Fault:   {ZH: "故障", EN: "fault"},
	}
)
