package portable

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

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
	if Running(cmd.ProcessState.Pid()) || !Running(os.Getpid()) {
		t.Error("Running does not tell the script that has ended from this test")
	}
}
