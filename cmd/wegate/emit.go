package main

import (
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wegate/internal/daemon"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/internal/util/textfile"
)

// emitted is a run that an event has started.
type emitted struct {
	ID     int64           `json:"id"`
	Job    string          `json:"job"`
	Status store.RunStatus `json:"status"`
	Error  string          `json:"error,omitempty"`

	record store.Run
}

func emitCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "emit EVENT [JSON]",
		Short: helpText("发出一个事件，启动监听它的任务", "Start the jobs that listen to an event"),
		Long: helpText(
			`为每个 on_event 写了这个事件的任务保存一次运行，JSON（写 - 表示从标准输入读）是带给它的数据。
网关在运行时命令立即返回，否则由命令自己运行这些任务。
事件没能保存时（比如没有任务监听它）退出码为 1。`,
			`Store an event, with JSON (or - for standard input) as its payload, for each job
whose on_event names it. If a gateway runs, it returns at once; otherwise it runs
the jobs itself. It exits 1 if the event was not stored, as when no job listens.`,
		),
		Example: `  wegate emit test-done '{"id": "TEST-12"}'`,
		Args:    cobra.RangeArgs(1, 2),
	}
	show := report(cmd, printEmitted)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		payload, err := payloadOf(cmd, args[1:])
		if err != nil {
			return err
		}
		var ids []int64
		err = daemon.WithSocket(cmd.Context(), *o, func(socket string) (err error) {
			ids, err = daemon.EmitRoute.Call(cmd.Context(), socket, daemon.Event{Name: args[0], Payload: payload})
			return err
		})
		if err != nil {
			return err
		}
		return readStore(*o, func(st *store.Store, _ *time.Location) error {
			var runs []emitted
			for _, id := range ids {
				r, err := st.Run(id)
				if err != nil {
					return err
				}
				runs = append(runs, emitted{r.ID, r.Job, r.Status, r.Error, r})
			}
			return show(runs)
		})
	}
	return cmd
}

// payloadOf decodes an argument too, since "$(cat file)" keeps a file's encoding.
func payloadOf(cmd *cobra.Command, args []string) (string, error) {
	text, err := textOf(cmd, args)
	text, _ = textfile.Decode([]byte(text))
	return strings.TrimSpace(text), err
}

func printEmitted(w printer, runs []emitted) {
	for _, r := range runs {
		w.line(sayEmitted, r.Job, r.ID, withDetail(w, w.term("run", r.Status), r.record.ErrorIn(w.Language)))
	}
}

var sayEmitted = i18n.Phrase{ZH: "%s：运行 %d，%s", EN: "%s: run %d %s"}
