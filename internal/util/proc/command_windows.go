package proc

import (
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/windows"

	"wegate/internal/util/sandbox"
)

// noWorkingFolder keeps cmd.exe from looking for programs in the working folder.
const noWorkingFolder = "NoDefaultCurrentDirectoryInExePath=1"

// errNotAProgram is the system's refusal of a file that it cannot run.
const errNotAProgram = windows.ERROR_BAD_EXE_FORMAT

// newCmd leaves cmd.exe out where it can, and otherwise writes its command
// line. Windows would give it the name as it was typed, and arguments that are
// quoted by other rules than its own.
func newCmd(c sandbox.Command, dir string) (cmd *exec.Cmd, err error) {
	if isBatch(c.Path) {
		if c, err = skipShim(c, dir); err != nil {
			return nil, err
		}
	}
	cmd = &exec.Cmd{Path: c.Path, Args: c.Args, Dir: dir, Env: c.Env, SysProcAttr: new(syscall.SysProcAttr)}
	switch {
	case isBatch(c.Path):
		return cmd, throughCmd(cmd)
	case strings.EqualFold(filepath.Base(c.Path), "cmd.exe"):
		return cmd, checkFolderForCmd(c.Path, dir)
	}
	return cmd, nil
}

// skipShim returns the program behind a batch file that is one of npm's shims, and otherwise c.
func skipShim(c sandbox.Command, dir string) (_ sandbox.Command, err error) {
	if command, ok := behindShim(c.Path, c.Args[1:]); ok {
		c.Args = command
		c.Path, err = LookPath(Launch{Command: command, Env: c.Env, Dir: dir})
	}
	return c, err
}

// throughCmd turns the command of a batch file into one of cmd.exe.
func throughCmd(cmd *exec.Cmd) error {
	if err := checkFolderForCmd(cmd.Path, cmd.Dir); err != nil {
		return err
	}
	line, err := batchLine(cmd.Path, cmd.Args[1:])
	if err != nil {
		return err
	}
	system, err := windows.GetSystemDirectory()
	if err != nil {
		return err
	}
	cmd.Path = filepath.Join(system, "cmd.exe")
	cmd.SysProcAttr.CmdLine = line
	cmd.Env = append(cmd.Env, percentVariable+"=%")
	// An installed tool must not take a file in the project for a program that it
	// calls. A script that is named by its path may rely on just that.
	if name := cmd.Args[0]; filepath.Base(name) == name {
		cmd.Env = append(cmd.Env, noWorkingFolder)
	}
	return nil
}
