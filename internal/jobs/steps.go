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
	// Of more than that, only so many characters are kept in the record.
	keptOfExcess = 16 << 10
)

// step is one step in progress.
type step struct {
	*run
	config.Step
	gates    gate.Gates
	position int
	point    *store.Checkpoint // in run.steps
}

// nextStep begins the job's next step with the given checkpoint.
func (r *run) nextStep(c store.Checkpoint) step {
	i := len(r.steps)
	r.steps = append(r.steps, c)
	return step{run: r, Step: r.job.Steps[i], gates: r.gates[i], position: i, point: &r.steps[i]}
}

func (r *run) runSteps() error {
	for _, def := range r.job.Steps[len(r.steps):] {
		s := r.nextStep(store.Checkpoint{Name: def.Name, Kind: string(def.Kind), StartedAt: time.Now(), Verdict: store.StepRunning})
		if err := s.checkpoint(); err != nil {
			return err
		}
		if err := s.perform(); err != nil {
			return err
		}
		if err := s.judge(); err != nil {
			return err
		}
	}
	return nil
}

func (s step) checkpoint() error {
	return s.Store.Write(func(tx *store.Tx) error { return tx.SetCheckpoint(s.record.ID, s.position, *s.point) })
}

// perform does the step's work, and notes what came of it.
func (s step) perform() (err error) {
	if s.Agents != nil {
		leave, err := s.Seat(s.ctx) // the wait does not count against the timeout
		defer leave()
		if err != nil {
			return s.orStopped(err)
		}
	}
	ctx, cancel := context.WithTimeout(s.ctx, s.Timeout)
	defer cancel()
	before := s.stateDigests()
	switch s.Kind {
	case config.RunStep:
		err = s.runCommand(ctx)
	case config.MCPStep:
		err = s.callTool(ctx)
	case config.PromptStep:
		err = s.prompt(ctx)
	case config.CheckStep:
		err = s.check(ctx)
	}
	c := s.point
	for i, digest := range s.stateDigests() {
		if digest != before[i] {
			c.Wrote = union(c.Wrote, []string{s.relative(s.job.State[i])})
		}
	}
	c.EndedAt, c.Input, c.Output, c.Stderr = time.Now(), s.Secrets.Clean(c.Input), s.Secrets.Clean(c.Output), s.Secrets.Clean(c.Stderr)
	switch {
	case len(c.Output) > maxOutput || errors.Is(err, proc.ErrTooMuchOutput) || errors.Is(err, mcpclient.ErrTooLarge):
		c.Output = i18n.Clip(c.Output, keptOfExcess)
		return cause.New(sayTooMuch, maxOutput>>20)
	case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
		return cause.New(sayTimeout, gate.Span(s.Timeout))
	}
	return s.orStopped(err)
}

// orStopped returns err, unless the shutdown is the real reason for it.
func (s *Service) orStopped(err error) error {
	if err != nil && s.ctx.Err() != nil {
		return context.Cause(s.ctx)
	}
	return err
}

// judge holds the step's output to its gates, and stores that it has passed.
func (s step) judge() (err error) {
	if s.point.Gates, err = s.gates.Judge(s.point.Output, s.outputs(), time.Now().In(s.rules.Location)); err != nil {
		return err
	}
	s.point.Verdict = store.StepPassed
	return s.checkpoint()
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

func (s step) runCommand(ctx context.Context) error {
	command, err := s.command(s.Run)
	if err != nil {
		return err
	}
	c := s.point
	for _, arg := range command {
		c.Command = append(c.Command, s.Secrets.Clean(arg))
	}
	c.Source, c.Input = commandLine(c.Command), s.record.Trigger.Payload
	if err := s.checkpoint(); err != nil {
		return err
	}
	result, err := proc.Run(ctx, agent.Launch{Command: command, Env: s.rules.ChildEnv(s.Env), Dir: s.project.Dir}, c.Input, maxOutput)
	c.Output, _ = textfile.Decode(result.Stdout)
	c.Output, c.Stderr = strings.TrimRight(c.Output, "\n"), result.Stderr
	if exit, ok := errors.AsType[*proc.ExitError](err); ok {
		return cause.New(sayExit, command[0], exit.Code, lastLines(s.Secrets.Clean(exit.Stderr)))
	}
	if errors.Is(err, agent.ErrNotFound) {
		return cause.New(sayNoProgram, command[0])
	}
	return err
}

// commandLine shows a command on one short line.
func commandLine(command []string) string {
	shown := make([]string, len(command))
	for i, arg := range command {
		if shown[i] = i18n.Clip(arg, 120); arg == "" || strings.ContainsAny(arg, " \t\r\n\"'") {
			shown[i] = strconv.Quote(shown[i])
		}
	}
	return strings.Join(shown, " ")
}

// lastLines returns the end of a program's complaint, where the cause usually is.
func lastLines(stderr string) string {
	const most = 3
	lines := strings.Split(strings.TrimSpace(stderr), "\n")
	for i := range lines {
		lines[i] = i18n.Clip(strings.TrimSpace(lines[i]), 200)
	}
	return strings.Join(lines[max(0, len(lines)-most):], "\n")
}

func (s step) callTool(ctx context.Context) error {
	args, err := s.MCP.Args.Expand(s.value)
	if err != nil {
		return err
	}
	c := s.point
	c.Input, c.Source = string(args), fmt.Sprintf("MCP %s, %s", s.MCP.Server, s.MCP.Tool)
	client, err := mcpclient.Connect(ctx, s.rules.MCP[s.MCP.Server], s.project.Dir, s.rules.ChildEnv(nil))
	if err != nil {
		return err
	}
	defer client.Close()
	server := i18n.Clip(strings.Join(strings.Fields(s.Secrets.Clean(client.Name+" "+client.Version)), " "), 120)
	c.Source = fmt.Sprintf("MCP %s (%s), %s", s.MCP.Server, server, s.MCP.Tool)
	result, err := client.Call(ctx, s.MCP.Tool, args)
	if c.Output = result.Text; s.gates.WantJSON() && result.Structured != nil && !json.Valid([]byte(result.Text)) {
		c.Output = string(result.Structured)
	}
	return err
}
