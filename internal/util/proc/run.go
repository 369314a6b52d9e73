package proc

import (
	"context"
	"io"
	"sync"

	"wegate/internal/util/i18n"
)

// ErrTooMuchOutput means that a program was killed for printing more than its limit.
var ErrTooMuchOutput = i18n.Errorf(sayTooMuchOutput)

// Result is what a program printed.
type Result struct {
	Stdout []byte
	Stderr string // its last 4 KiB
}

// Run runs a program to its end with the given input, which it need not read.
// The Result holds what was printed even if there is an error, which is one of
// Start's, ctx's, an *ExitError, or ErrTooMuchOutput past limit bytes of output.
func Run(ctx context.Context, l Launch, stdin string, limit int) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	p, err := start(l, true)
	if err != nil {
		return Result{}, err
	}
	var out []byte
	var piping sync.WaitGroup
	piping.Go(func() {
		_, _ = io.WriteString(p.Stdin, stdin)
		_ = p.Stdin.Close()
	})
	piping.Go(func() {
		out, _ = io.ReadAll(io.LimitReader(p.Stdout, int64(limit)+1))
		if len(out) > limit {
			p.Kill()
		}
	})
	select {
	case <-p.done:
	case <-ctx.Done():
		err = ctx.Err()
		p.Kill()
	}
	piping.Wait()

	switch {
	case len(out) > limit:
		out, err = out[:limit], i18n.Errorf(sayOverBytes, ErrTooMuchOutput, limit)
	case err == nil && p.cmd.ProcessState.ExitCode() != 0:
		err = p.exit()
	}
	return Result{Stdout: out, Stderr: p.Stderr()}, err
}
