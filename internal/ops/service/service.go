// Package service keeps the gateway running in the background, as the user
// whose agents and logins it needs: by a systemd user unit, a launchd agent or
// a Windows scheduled task. A user has one service, which serves one home.
package service

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"wegate/internal/agent"
	"wegate/internal/config"
	"wegate/internal/util/i18n"
	"wegate/internal/util/proc"
	"wegate/internal/util/safefs"
	"wegate/internal/util/textfile"
)

const (
	// stopTimeout leaves ample room for a gateway to drain and stop its agents.
	stopTimeout = 45 * time.Second
	// restartPause is the wait after a failure.
	restartPause = 10 * time.Second
	// managerTimeout bounds one call of the service manager, which may be a stop.
	managerTimeout = 2 * stopTimeout
)

// ErrNotInstalled means that this user has no service.
var ErrNotInstalled = i18n.Errorf(sayNotInstalled)

// State is what the service manager says of the service.
type State string

// The states.
const (
	NotInstalled State = "not-installed"
	Stopped      State = "stopped"
	Running      State = "running"
	Failing      State = "failing" // it has failed, and may be about to be started again
	Unknown      State = "unknown"
)

// manager is one system's way to run a program in the background.
type manager interface {
	// file is where the definition is kept. The service is installed if it exists.
	file() string
	encode(Definition) ([]byte, error)
	decode([]byte) (Definition, error)
	// baseEnv is the environment to which the definition's is added.
	baseEnv(context.Context) []string
	// enable follows a write of the file, and disable precedes its removal.
	enable(context.Context, Definition) error
	disable(context.Context) error
	start(context.Context) error
	// stop returns once the gateway has ended.
	stop(context.Context) error
	// restart does too, and then a new one starts even if the caller, as a command
	// that an agent runs, has ended with the old one.
	restart(context.Context) error
	state(context.Context) State
	// advice is what a person should know after installing.
	advice() i18n.Text
}

// Service is this user's service, installed or not.
type Service struct{ manager manager }

// For returns the service of the user whose shell has env.
func For(env config.Env) Service {
	switch runtime.GOOS {
	case "darwin":
		return Service{launchd{env}}
	case "windows":
		return Service{scheduler{env}}
	}
	return Service{systemd{env}}
}

// File returns the path of the unit, property list or task definition.
func (s Service) File() string { return s.manager.file() }

// Advice returns what a person should know after installing.
func (s Service) Advice() i18n.Text { return s.manager.advice() }

// Definition reads back what is installed, with any edits made by hand.
func (s Service) Definition() (Definition, error) {
	data, err := os.ReadFile(s.File())
	if errors.Is(err, fs.ErrNotExist) {
		return Definition{}, ErrNotInstalled
	} else if err != nil {
		return Definition{}, err
	}
	d, err := s.manager.decode(data)
	if err == nil && (!filepath.IsAbs(d.Program) || !filepath.IsAbs(string(d.Home()))) {
		err = i18n.Errorf(sayRelativePaths)
	}
	if err != nil {
		return Definition{}, i18n.Errorf(sayUnreadable, s.File(), err)
	}
	return d, nil
}

// Environment returns all the variables with which the service would start now.
func (s Service) Environment(ctx context.Context, d Definition) []string {
	return slices.Concat(s.manager.baseEnv(ctx), d.Env)
}

// Install makes the service start at login, replacing any earlier definition.
// It neither starts nor stops anything. If it fails, the earlier one stays.
func (s Service) Install(ctx context.Context, d Definition) error {
	if !filepath.IsAbs(s.File()) {
		return i18n.Errorf(sayNoUserHome)
	}
	data, err := s.manager.encode(d)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(s.File()), 0o700); err != nil {
		return err
	}
	earlier, absent := os.ReadFile(s.File())
	if err := safefs.WriteFile(s.File(), data, 0o600); err != nil { // a proxy's address may hold a password
		return err
	}
	if err = s.manager.enable(ctx, d); err == nil {
		return nil
	}
	if absent != nil {
		return errors.Join(err, os.Remove(s.File()))
	}
	return errors.Join(err, safefs.WriteFile(s.File(), earlier, 0o600))
}

// Uninstall stops the service and removes it. The home stays.
func (s Service) Uninstall(ctx context.Context) error {
	if err := s.Stop(ctx); err != nil {
		return err
	}
	if err := s.manager.disable(ctx); err != nil {
		return err
	}
	return os.Remove(s.File())
}

// Stop lets turns in progress finish, and returns once the gateway has ended.
func (s Service) Stop(ctx context.Context) error {
	if _, err := os.Stat(s.File()); errors.Is(err, fs.ErrNotExist) {
		return ErrNotInstalled
	}
	return s.manager.stop(ctx)
}

// Status is the service's condition. Its JSON is what `wegate service status --json` prints.
type Status struct {
	State   State  `json:"state"`
	File    string `json:"file,omitempty"`
	Program string `json:"program,omitempty"`
	Home    string `json:"home,omitempty"`
	Log     string `json:"log,omitempty"`
}

// Status asks the service manager, unless there is no service.
func (s Service) Status(ctx context.Context) (Status, error) {
	d, err := s.Definition()
	if errors.Is(err, ErrNotInstalled) {
		return Status{State: NotInstalled}, nil
	} else if err != nil {
		return Status{}, err
	}
	return Status{s.manager.state(ctx), s.File(), d.Program, string(d.Home()), LogPath(d.Home())}, nil
}

// call runs one of the service manager's commands, and returns its output.
func call(ctx context.Context, env config.Env, command ...string) (string, error) {
	program, err := proc.LookPath(agent.Launch{Command: command, Env: env.Vars})
	if err != nil {
		return "", i18n.Errorf(sayNoManager, command[0])
	}
	ctx, cancel := context.WithTimeout(ctx, managerTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, command[1:]...)
	cmd.Env, cmd.WaitDelay = env.Vars, time.Second
	printed, err := cmd.CombinedOutput()
	out, _ := textfile.Decode(printed)
	if err != nil {
		return "", i18n.Errorf(sayManagerFailed, strings.Join(command, " "), err, strings.TrimSpace(out))
	}
	return out, nil
}

// await calls done until it reports true, and itself reports false if that
// takes longer than limit.
func await(ctx context.Context, limit time.Duration, done func(context.Context) bool) bool {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	for !done(ctx) {
		select {
		case <-time.After(200 * time.Millisecond):
		case <-ctx.Done():
			return false
		}
	}
	return ctx.Err() == nil
}

var (
	sayNotInstalled = i18n.Phrase{
		ZH: "服务没有安装：用 `wegate service install` 安装",
		EN: "the service is not installed: `wegate service install` does that",
	}
	sayRelativePaths = i18n.Phrase{
		ZH: "其中的程序或 WEGATE_HOME 不是绝对路径",
		EN: "it gives no absolute path for the binary, or for WEGATE_HOME",
	}
	sayUnreadable = i18n.Phrase{
		ZH: "无法理解 %s（%w）：运行 `wegate service install` 可以重新生成",
		EN: "%s cannot be understood (%w): `wegate service install` writes it afresh",
	}
	sayNoUserHome = i18n.Phrase{ZH: "找不到你的主文件夹：请设置 HOME", EN: "cannot find your home folder: set HOME"}
	sayNoManager  = i18n.Phrase{
		ZH: "PATH 里没有 %s：没有它的话，请用你自己的进程管理工具运行 `wegate start --no-login`",
		EN: "%s is not on PATH: without it, have a supervisor of your choice run `wegate start --no-login`",
	}
	sayManagerFailed = i18n.Phrase{ZH: "`%s` 失败了（%w）：%s", EN: "`%s` failed (%w): %s"}
)
