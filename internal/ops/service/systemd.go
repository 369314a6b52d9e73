package service

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"wegate/internal/config"
	"wegate/internal/util/i18n"
)

const unitName = "wegate.service"

// systemd runs the service as a user unit.
type systemd struct{ env config.Env }

func (s systemd) file() string {
	base := s.env.Get("XDG_CONFIG_HOME")
	if !filepath.IsAbs(base) {
		base = filepath.Join(s.env.UserHome, ".config")
	}
	return filepath.Join(base, "systemd", "user", unitName)
}

func (systemd) encode(d Definition) ([]byte, error) { return writeUnit(d) }

// decode also reads what `systemctl --user edit` has added.
func (s systemd) decode(unit []byte) (Definition, error) {
	texts := []string{string(unit)}
	dropIns, _ := os.ReadDir(s.file() + ".d") // mostly there are none
	for _, entry := range dropIns {
		if text, err := os.ReadFile(filepath.Join(s.file()+".d", entry.Name())); err == nil && filepath.Ext(entry.Name()) == ".conf" {
			texts = append(texts, string(text))
		}
	}
	return readUnit(strings.Join(texts, "\n\n"), s.env.UserHome)
}

func (s systemd) baseEnv(ctx context.Context) []string {
	vars := pick(s.env, "HOME", "USER", "LOGNAME", "SHELL", "XDG_RUNTIME_DIR")
	shown, _ := s.systemctl(ctx, "show-environment") // after a failure, only the basic variables are known
	for line := range strings.Lines(shown) {
		name, value, ok := strings.Cut(strings.TrimSuffix(line, "\n"), "=")
		if strings.HasPrefix(value, "$'") {
			words, _ := unitWords(value[1:])
			value = strings.Join(words, "")
		}
		if ok {
			vars = append(vars, name+"="+value)
		}
	}
	return vars
}

func (s systemd) enable(ctx context.Context, _ Definition) error {
	if _, err := s.systemctl(ctx, "daemon-reload"); err != nil {
		return i18n.Errorf(sayNeedsSession, err)
	}
	return s.do(ctx, "enable")
}

func (s systemd) disable(ctx context.Context) error { return s.do(ctx, "disable") }
func (s systemd) start(ctx context.Context) error   { return s.do(ctx, "start") }
func (s systemd) stop(ctx context.Context) error    { return s.do(ctx, "stop") }

func (s systemd) restart(ctx context.Context) error {
	if _, err := s.systemctl(ctx, "daemon-reload"); err != nil { // so that it starts the definition that Prove checked
		return err
	}
	return s.do(ctx, "restart")
}

func (s systemd) state(ctx context.Context) State {
	out, _ := s.systemctl(ctx, "show", "--property=SubState", unitName)
	switch strings.TrimPrefix(strings.TrimSpace(out), "SubState=") {
	case "running", "start", "stop-sigterm":
		return Running
	case "dead":
		return Stopped
	case "failed", "auto-restart", "auto-restart-queued":
		return Failing
	}
	return Unknown
}

func (systemd) advice() i18n.Text {
	return systemdAdvice.With()
}

func (s systemd) do(ctx context.Context, verb string) error {
	_, err := s.systemctl(ctx, verb, unitName)
	return err
}

func (s systemd) systemctl(ctx context.Context, args ...string) (string, error) {
	return call(ctx, s.env, append([]string{"systemctl", "--user"}, args...)...)
}

var (
	systemdAdvice = i18n.Phrase{
		ZH: "它随你登录而启动、注销而结束。要让它一直运行（比如在服务器上），请执行：loginctl enable-linger",
		EN: "It starts when you log in and ends when you log out. To keep it running, as on a server, turn on lingering: loginctl enable-linger",
	}
	sayNeedsSession = i18n.Phrase{
		ZH: "%w\n用户单元需要 systemd 和真正的登录会话：请通过 ssh 或桌面登录，不要用 su 或 sudo",
		EN: "%w\nA user unit needs systemd and a real login: use ssh or the desktop, not su or sudo",
	}
)
