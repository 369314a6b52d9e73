package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// translateCobra puts into Chinese the help that cobra itself adds to a command tree.
func translateCobra(root *cobra.Command) {
	root.SetUsageFunc(printChineseUsage)
	root.InitDefaultVersionFlag()
	root.Flags().Lookup("version").Usage = "显示版本"
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		switch cmd.Name() {
		case "help":
			translateHelpCommand(cmd)
		case "completion":
			translateCompletion(cmd)
		}
	}
	eachCommand(root, func(cmd *cobra.Command) {
		cmd.InitDefaultHelpFlag()
		cmd.Flags().Lookup("help").Usage = "显示帮助"
	})
}

func eachCommand(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, sub := range cmd.Commands() {
		eachCommand(sub, visit)
	}
}

func translateHelpCommand(help *cobra.Command) {
	help.Use = "help [COMMAND]"
	help.Short = "查看任何命令的帮助"
	help.Long = ""
	help.Example = "  wegate help jobs run"
	help.RunE = func(cmd *cobra.Command, args []string) error {
		topic, _, err := cmd.Root().Find(args)
		if err != nil {
			return explainUnknownCommand(topic, args, err)
		}
		return topic.Help()
	}
}

// loadCompletion says, for each shell, how to load its completion.
var loadCompletion = map[string]string{
	"bash":       "source <(wegate completion bash)",
	"zsh":        "source <(wegate completion zsh)",
	"fish":       "wegate completion fish | source",
	"powershell": "wegate completion powershell | Out-String | Invoke-Expression",
}

func translateCompletion(completion *cobra.Command) {
	completion.Short = "生成 shell 的自动补全脚本"
	completion.Long = ""
	completion.Example = "  " + loadCompletion["bash"]
	for _, shell := range completion.Commands() {
		shell.Short = fmt.Sprintf("生成 %s 的自动补全脚本", shell.Name())
		shell.Long = shell.Short + "。下面的示例只对当前终端有效；写进 shell 的启动文件就能一直生效。"
		shell.Example = "  " + loadCompletion[shell.Name()]
		shell.Flags().Lookup("no-descriptions").Usage = "补全时不显示说明"
	}
}

// printChineseUsage has the sections of cobra's own usage, whose columns count bytes.
func printChineseUsage(cmd *cobra.Command) error {
	w := cmd.OutOrStderr()
	fmt.Fprintln(w, "用法：")
	if cmd.Runnable() {
		fmt.Fprintln(w, " ", useLine(cmd), "[选项]")
	}
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintln(w, " ", cmd.CommandPath(), "[命令]")
	}
	fmt.Fprintf(w, "\n示例：\n%s\n", cmd.Example)
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintln(w, "\n命令：")
		table(w, commandRows(cmd))
	}
	fmt.Fprintln(w, "\n选项：")
	table(w, flagRows(cmd))
	if cmd.HasAvailableSubCommands() {
		fmt.Fprintf(w, "\n用 %s [命令] --help 查看某条命令的详细说明。\n", cmd.CommandPath())
	}
	return nil
}

// useLine is a command's whole name and its arguments.
func useLine(cmd *cobra.Command) string {
	return cmd.CommandPath() + strings.TrimPrefix(cmd.Use, cmd.Name())
}

func commandRows(cmd *cobra.Command) (rows [][]string) {
	for _, sub := range cmd.Commands() {
		if !sub.Hidden {
			rows = append(rows, []string{"", sub.Name(), sub.Short})
		}
	}
	return rows
}

// valueNames stand for the value of a flag whose help does not name it.
var valueNames = map[string]string{"string": "文字", "stringArray": "文字", "int": "数字"}

func flagRows(cmd *cobra.Command) (rows [][]string) {
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		short := "   "
		if flag.Shorthand != "" {
			short = "-" + flag.Shorthand + ","
		}
		value, usage := pflag.UnquoteUsage(flag)
		if name, unnamed := valueNames[value]; unnamed {
			value = name
		}
		if !slices.Contains([]string{"", "false", "0", "[]"}, flag.DefValue) {
			usage += "（默认：" + flag.DefValue + "）"
		}
		rows = append(rows, []string{"", short + " --" + flag.Name + " " + value, usage})
	})
	return rows
}
