// Command wegate lets a person talk, from WeChat or WeCom, to the AI agent that
// they use in a terminal. Each file here is one command: it parses, calls and
// prints.
package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"os/signal"
	"syscall"

	"github.com/inconshreveable/mousetrap"
	"github.com/spf13/cobra"

	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/daemon/home"
	"wegate/internal/util/i18n"
	"wegate/internal/util/proxy"
)

func main() {
	if mousetrap.StartedByExplorer() {
		cobra.MousetrapHelpText = "" // or cobra would refuse to run
		os.Exit(inOwnWindow(os.Args[1:], run, awaitEnter))
	}
	os.Exit(run(os.Args[1:]))
}

// errReported ends a command with status 1 when it has already said why.
var errReported = errors.New("already reported")

var sayNoConfig = i18n.Phrase{
	ZH: "还没有配置文件 %s：运行 `wegate start` 或 `wegate chat` 会生成一份",
	EN: "there is no config at %s yet: `wegate start` or `wegate chat` writes one",
}

func run(args []string) int {
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	defer stop()
	context.AfterFunc(ctx, stop) // a second signal ends the process at once

	if shared, ok := http.DefaultTransport.(*http.Transport); ok {
		shared.Proxy = proxy.InForce
	}

	var o daemon.Options
	tree := root(&o)
	tree.SetArgs(args)
	cmd, err := tree.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	if cmd.CalledAs() == "" { // cobra found no command to call
		err = explainUnknownCommand(cmd, args, err)
	}
	if missing, ok := errors.AsType[*fs.PathError](err); ok && errors.Is(err, fs.ErrNotExist) && missing.Path == o.Home.Config() {
		err = i18n.Errorf(sayNoConfig, missing.Path)
	}
	if !errors.Is(err, errReported) {
		stderr(cmd).printError(err)
	}
	return 1
}

// root returns the whole command tree. It fills in o before any command runs.
func root(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use: "wegate",
		Short: helpText(
			"在微信或企业微信里，和你在终端里用的 AI 智能体对话",
			"Talk from WeChat or WeCom to the AI agent you use in a terminal",
		),
		Example: helpText(
			`  wegate start
  wegate chat "今天记了些什么？"
  wegate doctor`,
			`  wegate start
  wegate chat "What did I note today?"
  wegate doctor`,
		),
		Long: helpText(
			`wegate 把微信或企业微信里的每条消息交给对应的项目文件夹或 Obsidian 仓库，
在那里运行你的智能体，用的是那个文件夹的规则、技能和记忆。

从 wegate start 开始。wegate 的文件放在 $WEGATE_HOME，没有设置则是 ~/.wegate。`,
			`wegate sends each message from WeChat or WeCom to the right project folder or
Obsidian vault, and runs your agent there with that folder's rules, skills and memory.

Begin with "wegate start". Its files are in $WEGATE_HOME, else ~/.wegate.`,
		),
		Version:       buildVersion(),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRunE: func(cmd *cobra.Command, _ []string) error {
			*o = daemon.Options{Env: config.SystemEnv(), Version: buildVersion(), Log: logWriter{}}
			o.Notify = func(text i18n.Text) { fmt.Fprintln(o.Log, text.In(stderr(cmd).Language)) }
			dir, err := o.Env.Home()
			o.Home = home.Dir(dir)
			return err
		},
	}
	cmd.SetFlagErrorFunc(explainFlagError)
	cmd.AddCommand(
		startCommand(o), loginCommand(o), logoutCommand(o), chatCommand(o), explainCommand(o), turnsCommand(o),
		usageCommand(o), allowCommand(o), revokeCommand(o), eraseCommand(o),
		projectsCommand(o), sendCommand(o), statusCommand(o), doctorCommand(o), jobsCommand(o), emitCommand(o),
		serviceCommand(o), importCommand(o), consoleCommand(o), backupCommand(o), restoreCommand(o), versionCommand(), mcpCommand(),
		clipCommand(o), findCommand(o),
	)
	if helpLanguage() != i18n.English {
		translateCobra(cmd)
	}
	explainArguments(cmd)
	return cmd
}

// needsNoHome is the PersistentPreRun of a command that needs no home.
func needsNoHome(*cobra.Command, []string) {}
