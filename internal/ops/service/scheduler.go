package service

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/text/encoding/unicode"

	"wegate/internal/config"
	"wegate/internal/daemon/control"
	"wegate/internal/daemon/home"
	"wegate/internal/util/i18n"
)

// scheduler runs the service as a Windows scheduled task. A true Windows
// service runs under an account of its own, or needs an administrator and the
// user's password; a task that starts at logon sees the user's agents and
// logins with neither. A task has no environment of its own, is not restarted
// after an exit, and can only be killed, so it runs Supervise.
type scheduler struct{ env config.Env }

func (s scheduler) dir() home.Dir {
	return home.Dir(filepath.Join(cmp.Or(s.env.Get("LOCALAPPDATA"), filepath.Join(s.env.UserHome, "AppData", "Local")), "wegate"))
}

func (s scheduler) file() string   { return s.dir().Join("service.json") }
func (s scheduler) socket() string { return s.dir().Socket("service.sock") }

// task is the task's name. It has the user's, since a machine has one list of tasks.
func (s scheduler) task() string { return "wegate-" + s.env.Get("USERNAME") }

func (scheduler) encode(d Definition) ([]byte, error) { return json.MarshalIndent(d, "", "  ") }

func (scheduler) decode(data []byte) (d Definition, err error) {
	err = json.Unmarshal(data, &d)
	return d, err
}

func (s scheduler) baseEnv(context.Context) []string { return logonEnv(s.env) }

const taskLayout = `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo><Description>wegate, the gateway from WeChat and WeCom to your agents</Description></RegistrationInfo>
  <Triggers><LogonTrigger><UserId>%[1]s</UserId></LogonTrigger></Triggers>
  <Principals>
    <Principal id="user"><UserId>%[1]s</UserId><LogonType>InteractiveToken</LogonType><RunLevel>LeastPrivilege</RunLevel></Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <ExecutionTimeLimit>PT0S</ExecutionTimeLimit>
    <Priority>5</Priority>
  </Settings>
  <Actions Context="user"><Exec><Command>"%[2]s"</Command><Arguments>service supervise</Arguments></Exec></Actions>
</Task>
`

func (s scheduler) enable(ctx context.Context, d Definition) error {
	user := s.env.Get("USERDOMAIN") + `\` + s.env.Get("USERNAME")
	task := fmt.Appendf(nil, taskLayout, xmlText(user), xmlText(d.Program))
	task, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(task)
	if err != nil {
		return err
	}
	path := s.dir().Join("task.xml")
	if err := os.WriteFile(path, task, 0o600); err != nil {
		return err
	}
	defer os.Remove(path)
	return s.schtasks(ctx, "/Create", "/XML", path, "/F")
}

func (s scheduler) disable(ctx context.Context) error { return s.schtasks(ctx, "/Delete", "/F") }
func (s scheduler) start(ctx context.Context) error   { return s.schtasks(ctx, "/Run") }

func (s scheduler) stop(ctx context.Context) error {
	if _, err := stopRoute.Call(ctx, s.socket(), struct{}{}); err != nil && !errors.Is(err, control.ErrNoServer) {
		return err
	}
	_ = s.schtasks(ctx, "/End") // so that a /Run is not ignored; the task may have ended already
	return nil
}

func (s scheduler) restart(ctx context.Context) error {
	if _, err := restartRoute.Call(ctx, s.socket(), struct{}{}); !errors.Is(err, control.ErrNoServer) {
		return err
	}
	return s.start(ctx)
}

// state asks the supervisor, since schtasks answers in the system's language.
func (s scheduler) state(ctx context.Context) State {
	state, err := stateRoute.Call(ctx, s.socket(), struct{}{})
	if err != nil {
		return Stopped
	}
	return state
}

func (scheduler) advice() i18n.Text {
	return schedulerAdvice.With()
}

func (s scheduler) schtasks(ctx context.Context, verb string, args ...string) error {
	_, err := call(ctx, s.env, append([]string{"schtasks", verb, "/TN", s.task()}, args...)...)
	return err
}

var schedulerAdvice = i18n.Phrase{
	ZH: "它是一个计划任务，只在你登录期间运行，这样才能用到你的智能体和它们的登录状态。",
	EN: "It is a scheduled task that runs while you are logged on, so that it sees your agents and their logins.",
}
