package main

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"wegate/internal/access"
	"wegate/internal/daemon"
	"wegate/internal/figures"
	"wegate/internal/jobs"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

func jobsCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{Use: "jobs", Short: "List the jobs, with how each last ran", Args: cobra.NoArgs}
	show := report(cmd, printJobs)
	cmd.RunE = func(*cobra.Command, []string) error {
		return daemon.Read(*o, func(rules *access.Rules, st *store.Store) error {
			list, err := jobs.Summarize(rules.Config, st)
			if err != nil {
				return err
			}
			return show(list)
		})
	}
	cmd.AddCommand(jobsRunCommand(o), jobsRetryCommand(o), jobsHistoryCommand(o), jobsShowCommand(o))
	return cmd
}

func printJobs(w printer, list []jobs.Summary) {
	if len(list) == 0 {
		fmt.Fprintln(w, "No jobs. Add a [jobs.NAME] table to the config.")
		return
	}
	rows := [][]string{{"NAME", "PROJECT", "TRIGGERS", "NEXT", "OPEN", "LAST RUN", "DELIVERY"}}
	for _, job := range list {
		next := ""
		last := ""
		delivery := ""
		if !job.NextAt.IsZero() {
			next = job.NextAt.Format(i18n.TimeLayout)
		}
		if r := job.Last; r != nil {
			last, delivery = fmt.Sprintf("%d, %s %s", r.ID, runStatus(r.Run), r.EndedAt.Format(i18n.TimeLayout)), string(r.Delivery)
		}
		triggers := cmp.Or(i18n.Clip(oneLine(strings.Join(job.Triggers, "; ")), 60), "by hand")
		rows = append(rows, []string{job.Name, job.Project, triggers, next, strconv.Itoa(job.Open), last, delivery})
	}
	table(w, rows)
}

func jobsRunCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run NAME [JSON]",
		Short: "Run a job now, and wait for it",
		Long: `Run a job, with JSON (or - for standard input) as its payload, and print its report.
It exits 1 if the run fails. With --from, the job's last run is repeated from that
step on: the steps before are reused, and their gates are judged again.`,
		Example: `  wegate jobs run recap
  wegate jobs run recap --from verify`,
		Args: cobra.RangeArgs(1, 2),
	}
	from := cmd.Flags().String("from", "", "the `step` to begin at")
	await := awaitRun(cmd, o)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		payload, err := payloadOf(cmd, args[1:])
		if err != nil {
			return err
		}
		return await(func(socket string) (store.RunView, error) {
			return daemon.RunRoute.Call(cmd.Context(), socket, jobs.Order{Job: args[0], Payload: payload, From: *from})
		})
	}
	return cmd
}

func jobsRetryCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "retry RUN",
		Short: "Run a failed run again, with its payload and date, and wait for it",
		Args:  cobra.ExactArgs(1),
	}
	await := awaitRun(cmd, o)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		id, err := strconv.ParseInt(args[0], 10, 64)
		if err != nil {
			return fmt.Errorf("there is no run %q: `wegate jobs history` lists their ids", args[0])
		}
		return await(func(socket string) (store.RunView, error) { return daemon.RetryRoute.Call(cmd.Context(), socket, id) })
	}
	return cmd
}

// awaitRun returns the work of a command that starts a run: it prints the run's
// report, or fails with its cause.
func awaitRun(cmd *cobra.Command, o *daemon.Options) func(start func(socket string) (store.RunView, error)) error {
	show := report(cmd, func(w printer, r store.RunView) {
		if r.Status == store.RunPassed {
			fmt.Fprintln(w, r.Report)
		}
	})
	return func(start func(string) (store.RunView, error)) error {
		return daemon.WithSocket(cmd.Context(), *o, func(socket string) error {
			r, err := start(socket)
			if err != nil && cmd.Context().Err() != nil {
				return errors.New("interrupted: `wegate jobs history` shows what became of the run")
			}
			if err == nil {
				err = show(r)
			}
			if err != nil || r.Status == store.RunPassed {
				return err
			}
			table(printerTo(cmd.ErrOrStderr()), runFacts(r))
			return fmt.Errorf("%s failed: `wegate jobs show %d` has the whole record", r.Job, r.ID)
		})
	}
}

func jobsHistoryCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{Use: "history [NAME]", Short: "List the runs of all jobs, or of one, newest first", Args: cobra.MaximumNArgs(1)}
	var filter store.RunFilter
	cmd.Flags().IntVarP(&filter.Limit, "limit", "n", 50, "how many runs to list; 0 is all")
	show := report(cmd, printRuns)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		filter.Job = strings.Join(args, "")
		return readStore(*o, func(st *store.Store, zone *time.Location) error {
			runs, err := jobs.History(st, filter, zone)
			if err != nil {
				return err
			}
			return show(runs)
		})
	}
	return cmd
}

func printRuns(w printer, runs []store.RunView) {
	if len(runs) == 0 {
		fmt.Fprintln(w, "No runs.")
		return
	}
	rows := [][]string{{"RUN", "TIME", "JOB", "TRIGGER", "STATUS", "DELIVERY", "CAUSE"}}
	for _, r := range runs {
		rows = append(rows, []string{
			strconv.FormatInt(r.ID, 10), r.Trigger.At.Format(i18n.TimeLayout), r.Job, string(r.Trigger.Kind),
			runStatus(r.Run), string(r.Delivery), i18n.Clip(oneLine(r.Error), 60),
		})
	}
	table(w, rows)
}

func jobsShowCommand(o *daemon.Options) *cobra.Command {
	cmd := &cobra.Command{Use: "show RUN", Short: "Show one run: trigger, each step's input, output and verdict, files, notices", Args: cobra.ExactArgs(1)}
	show := report(cmd, printRun)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return readRecord(*o, func(home record) error {
			id, _ := strconv.ParseInt(args[0], 10, 64) // no run has the id 0
			r, err := home.ViewWholeRun(id, home.zone)
			if errors.Is(err, store.ErrNotFound) {
				return fmt.Errorf("there is no run %q: `wegate jobs history` lists their ids", args[0])
			}
			if err != nil {
				return err
			}
			return show(r.Named(home.rules.Name))
		})
	}
	return cmd
}

func runStatus(r store.Run) string {
	if r.Late && r.Status != store.RunSkipped {
		return string(r.Status) + " (late)"
	}
	return string(r.Status)
}

func withDetail(state, detail string) string {
	return strings.TrimSuffix(state+": "+oneLine(detail), ": ")
}

// facts are the rows of a table of two columns.
type facts [][]string

func (f *facts) add(when bool, name, format string, args ...any) {
	if when {
		*f = append(*f, []string{name, fmt.Sprintf(format, args...)})
	}
}

func runFacts(r store.RunView) (f facts) {
	t := r.Trigger
	f.add(true, "run", "%d, %s", r.ID, runStatus(r.Run))
	f.add(true, "job", "%s, in %s", r.Job, strings.TrimSpace(r.Project+" "+r.Dir))
	f.add(true, "trigger", "%s, %s", strings.TrimSpace(string(t.Kind)+" "+t.Name), t.At.Format(i18n.TimeLayout))
	f.add(t.Missed > 0, "missed", "%d earlier times as well", t.Missed)
	if t.Asker != nil {
		f.add(true, "sender", "%s  %s", t.Asker.Sender, r.AskerName)
	}
	f.add(t.Guest, "guest", "yes")
	f.add(r.From != "", "from", "%s, after the steps of run %d", r.From, r.Reuses)
	f.add(r.RetryOf != 0, "repeats", "run %d", r.RetryOf)
	f.add(r.Status == store.RunQueued && !r.NotBefore.IsZero(), "waits until", "%s", r.NotBefore.Format(i18n.TimeLayout))
	f.add(!r.RetryAt.IsZero(), "retry", "at %s, while `wegate start` runs", r.RetryAt.Format(i18n.TimeLayout))
	f.add(!r.StartedAt.IsZero(), "started", "%s", r.StartedAt.Format(i18n.TimeLayout))
	f.add(r.FailedStep != "", "failed step", "%s", r.FailedStep)
	f.add(r.Error != "", "cause", "%s", oneLine(r.Error))
	f.add(r.MovedTo != "", "moved to", "%s", r.MovedTo)
	f.add(r.Output != "", "output", "%s", r.Output)
	for _, c := range r.Receipt.Files {
		f.add(r.Status == store.RunPassed, "receipt", "%s %s", c.Kind, c.Path)
		f.add(c.GrantsPower, "grants power", "%s, which can have commands run unasked", c.Path)
	}
	for _, file := range r.RolledBack {
		f.add(true, "rollback", "%s, %s", file.Path, withDetail(string(file.Outcome), file.Cause))
	}
	for _, path := range r.Unclean {
		f.add(true, "unclean", "%s, which may have held a failed run's writing", path)
	}
	for _, path := range r.Left {
		f.add(true, "left", "%s, which may be your own change", path)
	}
	for _, n := range r.Notices {
		if n.InDigestOf != 0 {
			n.Detail = fmt.Sprintf("it went into the digest of run %d", n.InDigestOf)
		}
		f.add(n.StandsFor == "", "notice", "to %s, %s", n.Target, withDetail(string(n.State), n.Detail))
		f.add(n.StandsFor != "", "notice", "to %s in place of %s, %s", n.Target, n.StandsFor, withDetail(string(n.State), n.Detail))
	}
	return f
}

func stepFacts(c store.Checkpoint) (f facts) {
	f.add(true, "verdict", "%s", withDetail(string(c.Verdict), c.Error))
	f.add(c.Source != "", "source", "%s", c.Source)
	f.add(true, "started", "%s", c.StartedAt.Format(i18n.TimeLayout))
	f.add(!c.EndedAt.IsZero(), "took", "%s", c.EndedAt.Sub(c.StartedAt).Round(time.Millisecond))
	f.add(c.ReusedFrom != 0, "reused", "from run %d", c.ReusedFrom)
	f.add(len(c.Gates) > 0, "gates passed", "%s", strings.Join(c.Gates, ", "))
	f.add(len(c.Unsupported) > 0, "unsupported", "%s", figures.List(c.Unsupported, len(c.Unsupported)))
	f.add(c.Usage.InputTokens > 0, "tokens", "%d in, %d out", c.Usage.InputTokens, c.Usage.OutputTokens)
	for _, failure := range c.StoodIn {
		f.add(true, "agent failed", "%s", oneLine(failure))
	}
	for _, call := range c.Tools {
		f.add(true, "tool", "%s (%s, %s)", oneLine(call.String()), call.Kind, call.Status)
	}
	return f
}

func printRun(w printer, r store.RunView) {
	table(w, runFacts(r))
	section(w, "payload", r.Trigger.Payload)
	for _, c := range r.Steps {
		fmt.Fprintf(w, "\n══ step %s (%s) ══\n", c.Name, c.Kind)
		table(w, stepFacts(c))
		section(w, "input", c.Input)
		section(w, "output", c.Output)
		section(w, "standard error", c.Stderr)
	}
	for _, old := range r.Replaced {
		section(w, "replaced in "+old.Path, old.Text)
	}
	section(w, "rejected draft", r.Rejected)
	section(w, "report", r.Report)
}
