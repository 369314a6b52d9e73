package portable

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"
)

// Windows has no shell, so a script's program is a copy of the test binary, and
// the script lies beside it under this suffix.
const scriptSuffix = ".sh"

func writeScript(path, script string) error {
	if err := os.WriteFile(path+scriptSuffix, []byte(script), 0o600); err != nil {
		return err
	}
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return link(self, path)
}

// ShellPath returns a PATH on which sh is found, with what Script offers. This
// sh runs only a command that is given with -c.
func ShellPath(t testing.TB) string {
	t.Helper()
	dir, err := installShell()
	must(t, err)
	return dir
}

// installShell puts sh beside the test binary, where `go test` removes it.
var installShell = sync.OnceValues(func() (dir string, err error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if dir, err = os.MkdirTemp(filepath.Dir(self), "shell"); err != nil {
		return "", err
	}
	return dir, writeScript(filepath.Join(dir, "sh"+Exe), `for last; do :; done; eval "$last"`)
})

// init runs the script of such a copy in place of the tests.
func init() {
	self, _ := os.Executable() // without it, no script is found
	script, err := os.ReadFile(self + scriptSuffix)
	if err != nil {
		return
	}
	err = runScript(script, os.Args[1:])
	if status, ok := errors.AsType[interp.ExitStatus](err); ok || err == nil {
		os.Exit(int(status))
	}
	fmt.Fprintln(os.Stderr, err)
	os.Exit(2)
}

func runScript(script []byte, args []string) error {
	file, err := syntax.NewParser().Parse(bytes.NewReader(script), Name())
	if err != nil {
		return err
	}
	shell, err := interp.New(
		interp.StdIO(os.Stdin, os.Stdout, os.Stderr),
		interp.Params(append([]string{"--"}, args...)...),
		interp.ExecHandlers(withUtilities),
	)
	if err != nil {
		return err
	}
	return shell.Run(context.Background(), file)
}

var utilities = map[string]func(shell interp.HandlerContext, args []string) error{"cat": cat, "ls": ls, "sleep": sleep, "touch": touch}

func withUtilities(next interp.ExecHandlerFunc) interp.ExecHandlerFunc {
	return func(ctx context.Context, words []string) error {
		utility, ok := utilities[words[0]]
		if !ok {
			return next(ctx, words)
		}
		shell := interp.HandlerCtx(ctx)
		if err := utility(shell, words[1:]); err != nil {
			fmt.Fprintf(shell.Stderr, "%s: %v\n", words[0], err)
			return interp.ExitStatus(1)
		}
		return nil
	}
}

func cat(shell interp.HandlerContext, names []string) error {
	if len(names) == 0 {
		_, err := io.Copy(shell.Stdout, shell.Stdin)
		return err
	}
	for _, name := range names {
		data, err := os.ReadFile(from(shell.Dir, name))
		if err != nil {
			return err
		}
		if _, err := shell.Stdout.Write(data); err != nil {
			return err
		}
	}
	return nil
}

// ls lists only the current folder.
func ls(shell interp.HandlerContext, _ []string) error {
	entries, err := os.ReadDir(shell.Dir)
	for _, entry := range entries {
		fmt.Fprintln(shell.Stdout, entry.Name())
	}
	return err
}

func sleep(_ interp.HandlerContext, args []string) error {
	d, err := time.ParseDuration(args[0] + "s")
	time.Sleep(d)
	return err
}

// touch only creates files.
func touch(shell interp.HandlerContext, names []string) error {
	for _, name := range names {
		file, err := os.OpenFile(from(shell.Dir, name), os.O_CREATE|os.O_WRONLY, 0o600)
		if err != nil {
			return err
		}
		if err := file.Close(); err != nil {
			return err
		}
	}
	return nil
}

func from(dir, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(dir, name)
}
