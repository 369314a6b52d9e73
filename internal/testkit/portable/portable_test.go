package portable

import (
	"bufio"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestMain(m *testing.M) {
	if Name() != "waiter" {
		os.Exit(m.Run())
	}
	asked := make(chan os.Signal, 1)
	signal.Notify(asked, os.Interrupt, syscall.SIGTERM)
	fmt.Println("ready")
	<-asked
}

func TestAScriptHasArgumentsInputAndAStatus(t *testing.T) {
	home := TempDir(t)
	cmd := exec.Command(Command(t, `printf "%s\n" "$1" >"$HOME/said"; touch empty; sleep 0; cat said empty; cat; exit 3`), `-日语 "a" \b`)
	cmd.Dir = home
	cmd.Env = Env(home, home)
	cmd.Stdin = strings.NewReader("input")
	out, err := cmd.CombinedOutput()
	if string(out) != "-日语 \"a\" \\b\ninput" || cmd.ProcessState.ExitCode() != 3 {
		t.Errorf("got %q, %v", out, err)
	}
}

func TestATerminatedProgramEndsInGoodOrder(t *testing.T) {
	cmd := exec.CommandContext(t.Context(), Link(t, Self(t), filepath.Join(t.TempDir(), "waiter")))
	out, err := cmd.StdoutPipe()
	must(t, err)
	must(t, Start(cmd))
	if !bufio.NewScanner(out).Scan() || !Running(cmd.Process.Pid) {
		t.Fatal("it never ran")
	}
	must(t, Terminate(cmd.Process))
	must(t, cmd.Wait())
	if Running(cmd.Process.Pid) {
		t.Error("it still runs")
	}
}
