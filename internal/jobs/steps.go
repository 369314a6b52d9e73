package jobs

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/mcpclient"
	"wegate/internal/changes"
	"wegate/internal/config"
	"wegate/internal/jobs/cause"
	"wegate/internal/jobs/gate"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/internal/util/proc"
	"wegate/internal/util/textfile"
)

const (
	// maxOutput is how many bytes a step may give.
	maxOutput = 4 << 20
	// keptOfExcess is how many characters of a longer output the record keeps.
	keptOfExcess = 16 << 10
)

// step is one step in progress.
type step struct {
	spec        config.Step
	gates       gate.Gates
	position    int
	checkpoint  *store.Checkpoint // in run.steps
	stateBefore []string          // the text of each state file, if the step has a figures gate
}

// nextStep begins the job's next step with the given checkpoint.
func (r *run) nextStep(c store.Checkpoint) step {
	i := len(r.steps)
	r.steps = append(r.steps, c)
	s := step{spec: r.job.Steps[i], gates: r.gates[i], position: i, checkpoint: &r.steps[i]}
	if len(s.spec.Figures) > 0 {
		s.stateBefore = r.stateTexts()
	}
	return s
}

func (r *run) runSteps(ctx context.Context) error {
	for _, spec := range r.job.Steps[len(r.steps):] {
		s := r.nextStep(store.Checkpoint{Name: spec.Name, Kind: string(spec.Kind), StartedAt: time.Now(), Verdict: store.StepRunning})
		if err := r.saveStep(s); err != nil {
			return err
		}
		if err := r.perform(ctx, s); err != nil {
			return err
		}
		if err := r.applyGates(s); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) saveStep(s step) error {
	return r.store.Write(func(tx *store.Tx) error { return tx.SetCheckpoint(r.record.ID, s.position, *s.checkpoint) })
}

// perform does the step's work, and notes the result in its checkpoint.
func (r *run) perform(ctx context.Context, s step) (err error) {
	timed, cancel := context.WithTimeout(ctx, s.spec.Timeout)
	defer cancel()
	before := r.stateDigests()
	switch s.spec.Kind {
	case config.RunStep:
		err = r.writing(changes.Call{Anywhere: true}, func() error { return r.runCommand(timed, s) })
	case config.MCPStep:
		err = r.writing(changes.Call{Anywhere: true}, func() error { return r.callTool(timed, s) })
	case config.PromptStep:
		err = r.prompt(ctx, s) // the scheduler starts the time limit once the turn has a slot
	case config.CheckStep:
		err = r.check(ctx, s)
	}
	c := s.checkpoint
	for i, digest := range r.stateDigests() {
		if digest != before[i] {
			c.Wrote = union(c.Wrote, []string{r.relative(r.job.State[i])})
		}
	}
	c.EndedAt = time.Now()
	c.Input = r.secrets.Clean(c.Input)
	c.Output = r.secrets.Clean(c.Output)
	c.Stderr = r.secrets.Clean(c.Stderr)
	timedOut := errors.Is(timed.Err(), context.DeadlineExceeded)
	if s.spec.Agents != nil {
		timedOut = errors.Is(err, context.DeadlineExceeded)
	}
	switch {
	case len(c.Output) > maxOutput || errors.Is(err, proc.ErrTooMuchOutput) || errors.Is(err, mcpclient.ErrTooLarge):
		c.Output = i18n.Clip(c.Output, keptOfExcess)
		return cause.New(sayTooMuch, maxOutput>>20)
	case err != nil && timedOut:
		return cause.Temporary(cause.New(sayTimeout, gate.Span(s.spec.Timeout)))
	}
	return orShutdown(ctx, err)
}

// orShutdown returns err, unless the shutdown that ended ctx is the real reason for it.
func orShutdown(ctx context.Context, err error) error {
	if err != nil && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return err
}

// applyGates checks the step's output against its gates, and stores that it has passed.
func (r *run) applyGates(s step) (err error) {
	c := s.checkpoint
	c.Gates, err = s.gates.Judge(c.Output, r.outputs(), time.Now().In(r.rules.Location))
	if err != nil {
		return err
	}
	if err := r.checkFigures(s); err != nil {
		return err
	}
	c.Verdict = store.StepPassed
	return r.saveStep(s)
}

// stateDigests identifies the content of each state file; "" if it has none.
func (r *run) stateDigests() []string {
	digests := make([]string, len(r.job.State))
	for i, name := range r.job.State {
		path := filepath.Join(r.project.Dir, name)
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			continue
		}
		if file, err := os.Open(path); err == nil {
			sum := sha256.New()
			_, _ = io.Copy(sum, file) // what cannot be read only looks changed
			digests[i] = string(sum.Sum(nil))
			_ = file.Close()
		}
	}
	return digests
}

func (r *run) runCommand(ctx context.Context, s step) error {
	command, err := r.command(s.spec.Run)
	if err != nil {
		return err
	}
	c := s.checkpoint
	for _, arg := range command {
		c.Command = append(c.Command, r.secrets.Clean(arg))
	}
	c.Source = commandLine(c.Command)
	c.Input = r.record.Trigger.Payload
	if err := r.saveStep(s); err != nil {
		return err
	}
	launch := agent.Launch{Command: command, Env: r.rules.ChildEnv(s.spec.Env), Dir: r.project.Dir}
	launch.Env = append(launch.Env, agent.SenderEnv(r.sender())...)
	result, err := proc.Run(ctx, launch, c.Input, maxOutput)
	stdout, _ := textfile.Decode(result.Stdout)
	c.Output = strings.TrimRight(stdout, "\n")
	c.Stderr = result.Stderr
	if exit, ok := errors.AsType[*proc.ExitError](err); ok {
		err = cause.New(sayExit, command[0], exit.Code, lastLines(r.secrets.Clean(exit.Stderr)))
		if exit.Code == exitTempFail {
			return cause.Temporary(err)
		}
		return err
	}
	if errors.Is(err, agent.ErrNotFound) {
		return cause.New(sayNoProgram, command[0])
	}
	return err
}

// sender returns who set the run off, or "" if nobody did.
func (r *run) sender() string {
	if asker := r.record.Trigger.Asker; asker != nil {
		return asker.Sender.String()
	}
	return ""
}

// commandLine shows a command on one short line.
func commandLine(command []string) string {
	shown := make([]string, len(command))
	for i, arg := range command {
		shown[i] = i18n.Clip(arg, 120)
		if arg == "" || strings.ContainsAny(arg, " \t\r\n\"'") {
			shown[i] = strconv.Quote(shown[i])
		}
	}
	return strings.Join(shown, " ")
}

// lastLines returns the end of a program's error output, where the cause usually is.
func lastLines(stderr string) string {
	const most = 3
	lines := strings.Split(strings.TrimSpace(stderr), "\n")
	for i := range lines {
		lines[i] = i18n.Clip(strings.TrimSpace(lines[i]), 200)
	}
	return strings.Join(lines[max(0, len(lines)-most):], "\n")
}

func (r *run) callTool(ctx context.Context, s step) error {
	args, err := s.spec.MCP.Args.Expand(r.value)
	if err != nil {
		return err
	}
	c := s.checkpoint
	c.Input = string(args)
	c.Source = fmt.Sprintf("MCP %s, %s", s.spec.MCP.Server, s.spec.MCP.Tool)
	client, err := mcpclient.Connect(ctx, r.rules.MCP[s.spec.MCP.Server], r.project.Dir, r.rules.ChildEnv(nil))
	if err != nil {
		return err
	}
	defer client.Close()
	server := i18n.Clip(strings.Join(strings.Fields(r.secrets.Clean(client.Name+" "+client.Version)), " "), 120)
	c.Source = fmt.Sprintf("MCP %s (%s), %s", s.spec.MCP.Server, server, s.spec.MCP.Tool)
	result, err := client.CallFor(ctx, agent.ToolAccess{Sender: r.sender()}, s.spec.MCP.Tool, args)
	c.Output = result.Text
	if s.gates.WantJSON() && result.Structured != nil && !json.Valid([]byte(result.Text)) {
		c.Output = string(result.Structured)
	}
	return err
}
