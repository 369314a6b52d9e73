package proc_test

import (
	"bufio"
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"wegate/internal/agent/agenttest"
	"wegate/internal/util/proc"
)

// roles are the programs that this test binary can stand in for.
var roles = map[string]func(){
	"cat": func() { _, _ = io.Copy(os.Stdout, os.Stdin) },
	"env": func() { fmt.Print(os.Environ()) },
	"fail": func() {
		fmt.Print("partial")
		fmt.Fprint(os.Stderr, strings.Repeat("很多话", 50_000), "last words\n")
		os.Exit(7)
	},
	"complain": func() {
		data, _ := hex.DecodeString(os.Args[2])
		_, _ = os.Stderr.Write(data)
	},
	"pid": func() {
		fmt.Println(os.Getpid())
		time.Sleep(5 * time.Minute)
	},
	"stay": func() {
		fmt.Println("ready")
		time.Sleep(5 * time.Minute)
	},
}

func TestMain(m *testing.M) {
	if len(os.Args) > 1 && roles[os.Args[1]] != nil {
		roles[os.Args[1]]()
		os.Exit(0)
	}
	goleak.VerifyTestMain(m)
}

func launch(t *testing.T, args ...string) proc.Launch {
	return agenttest.Launch(t, t.TempDir(), args...)
}

// start returns a program that has printed its first line.
func start(t *testing.T, args ...string) *proc.Process {
	t.Helper()
	p, err := proc.Start(launch(t, args...))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Kill)
	if _, err := bufio.NewReader(p.Stdout).ReadString('\n'); err != nil {
		t.Fatal(p.Err())
	}
	return p
}

func TestRun(t *testing.T) {
	input := strings.Repeat("$(words) ", 100_000)
	if r, err := proc.Run(t.Context(), launch(t, "cat"), input, len(input)); err != nil || string(r.Stdout) != input {
		t.Errorf("got %d of %d bytes, %v", len(r.Stdout), len(input), err)
	}
	if r, err := proc.Run(t.Context(), launch(t, "cat"), input, 10); !errors.Is(err, proc.ErrTooMuchOutput) || string(r.Stdout) != input[:10] {
		t.Errorf("past the limit: got %.20q, %v", r.Stdout, err)
	}

	r, err := proc.Run(t.Context(), launch(t, "fail"), input, 100)
	exit, ok := errors.AsType[*proc.ExitError](err)
	if !ok || exit.Code != 7 || string(r.Stdout) != "partial" || len(r.Stderr) > 4<<10 || !strings.HasSuffix(err.Error(), "很多话last words") {
		t.Errorf("a failure: got %q, %d bytes of stderr, %.60v", r.Stdout, len(r.Stderr), err)
	}

	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	if _, err := proc.Run(ctx, launch(t, "stay"), input, 100); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("past the deadline: got %v", err)
	}
}

func TestStandardErrorIsReadAsText(t *testing.T) {
	const gbk = "\xd5\xd2\xb2\xbb\xb5\xbd\xce\xc4\xbc\xfe\r\n"
	for name, printed := range map[string]string{
		"GBK":                gbk,
		"GBK, cut":           strings.Repeat(gbk, 400),
		"GBK, cut elsewhere": strings.Repeat(gbk, 400) + " ",
		"UTF-8, cut":         strings.Repeat("找不到文件", 300),
		"UTF-16":             "\xff\xfe\x7e\x62\x0d\x4e\x30\x52\x87\x65\xf6\x4e",
	} {
		r, err := proc.Run(t.Context(), launch(t, "complain", hex.EncodeToString([]byte(printed))), "", 0)
		if err != nil || !strings.HasSuffix(r.Stderr, "找不到文件") || strings.Contains(r.Stderr, "\r") {
			t.Errorf("%s: got %.40q, %v", name, r.Stderr, err)
		}
	}
}

func TestNothingIsInherited(t *testing.T) {
	t.Setenv("WEGATE_SECRET", "hush")
	l := launch(t, "env")
	l.Env = nil
	if r, err := proc.Run(t.Context(), l, "", 1<<20); err != nil || strings.Contains(string(r.Stdout), "hush") {
		t.Errorf("with no Env: %v, or the secret was passed on", err)
	}
	for _, l.Dir = range []string{"", filepath.Join(l.Dir, "gone")} {
		if _, err := proc.Start(l); err == nil || errors.Is(err, proc.ErrNotFound) {
			t.Errorf("in the folder %q: got %v", l.Dir, err)
		}
	}
}

func TestLookPath(t *testing.T) {
	self := launch(t).Command[0]
	dir, name := filepath.Split(self)
	t.Setenv("PATH", dir)
	t.Chdir(dir)
	for _, c := range []struct {
		command, path string
		found         bool
	}{
		{name, dir, true},
		{self, "", true},
		{"./" + name, "", true},
		{name, "", false},
		{name, ".", false},
		{"./gone", dir, false},
		{"", dir, false},
	} {
		got, err := proc.LookPath(proc.Launch{Command: []string{c.command}, Env: []string{"PATH=" + c.path}, Dir: dir})
		if c.found && got != self || !c.found && !errors.Is(err, proc.ErrNotFound) {
			t.Errorf("%q on the PATH %q: got %q, %v", c.command, c.path, got, err)
		}
	}
}

func TestStopKillsWhatIgnoresItsInput(t *testing.T) {
	t.Parallel()
	p := start(t, "stay")
	p.Stop()
	select {
	case <-p.Done():
	default:
		t.Fatal("Stop returned before the program ended")
	}
	if _, err := io.WriteString(p.Stdin, "x"); err == nil || !errors.Is(p.Err(), proc.ErrCrashed) {
		t.Errorf("a write gives %v, and Err %v", err, p.Err())
	}
}
