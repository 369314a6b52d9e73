package model

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/permission"
	"wegate/internal/util/proc"
	"wegate/internal/util/textfile"
)

const (
	defaultSeconds = 120
	maxSeconds     = 600
	maxOutput      = 4 << 20 // bytes, past which a command is killed
)

type commandArgs struct {
	Command string
	Seconds int
}

func (w workspace) planCommand(args commandArgs, call *agent.ToolCall) (action, error) {
	if strings.TrimSpace(args.Command) == "" {
		return nil, errors.New("command is missing")
	}
	call.Shell = agent.POSIX
	call.Command = args.Command
	limit := time.Duration(min(cmp.Or(max(args.Seconds, 0), defaultSeconds), maxSeconds)) * time.Second
	launch, err := w.launch(args.Command)
	return func(parent context.Context) (string, error) {
		ctx, cancel := context.WithTimeout(parent, limit)
		defer cancel()
		result, err := proc.Run(ctx, launch, "", maxOutput)
		if exit, ok := errors.AsType[*proc.ExitError](err); ok {
			err = fmt.Errorf("exit status %d", exit.Code)
		} else if errors.Is(err, context.DeadlineExceeded) {
			err = fmt.Errorf("the command was killed after %v", limit)
		}
		output, _ := textfile.Decode(result.Stdout)
		return agent.Paragraphs(output, result.Stderr), err
	}, err
}

// launch uses only a POSIX shell, since permissions are decided on that reading
// of a command. Without one, a plain command can still run.
func (w workspace) launch(command string) (agent.Launch, error) {
	shells := []string{"bash", "/bin/sh"}
	if runtime.GOOS == "windows" {
		shells = []string{"sh"} // bash there is the door to WSL
	}
	l := agent.Launch{Env: slices.Concat(w.Env, w.limits.Env), Dir: w.Dir, Sandbox: w.limits.Sandbox}
	for _, shell := range shells {
		l.Command = []string{shell, "-c", "--", command}
		if _, err := proc.LookPath(l); err == nil {
			return l, nil
		}
	}
	var plain bool
	if l.Command, plain = permission.Arguments(command); !plain {
		return l, errors.New("this machine has no POSIX shell; give one program and its arguments, with no shell syntax")
	}
	return l, nil
}
