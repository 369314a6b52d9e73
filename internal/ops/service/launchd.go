package service

import (
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/config"
	"wegate/internal/util/i18n"
)

const label = "wegate"

// launchd runs the service as an agent in the user's desktop session, where
// agents can reach the keychain.
type launchd struct{ env config.Env }

func (l launchd) file() string {
	return filepath.Join(l.env.UserHome, "Library", "LaunchAgents", label+".plist")
}

// In plistLayout, MaterializeDatalessFiles lets the gateway read a file that iCloud has
// evicted, and ProcessType keeps launchd from throttling its processor time and disk.
const plistLayout = xml.Header + `<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>%s</string>
  <key>ProgramArguments</key>
  <array>
%s  </array>
  <key>EnvironmentVariables</key>
  <dict>
%s  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>MaterializeDatalessFiles</key><true/>
  <key>ProcessType</key><string>Interactive</string>
  <key>ThrottleInterval</key><integer>%.0f</integer>
  <key>ExitTimeOut</key><integer>%.0f</integer>
</dict>
</plist>
`

func (launchd) encode(d Definition) ([]byte, error) {
	var args, env strings.Builder
	for _, arg := range d.command() {
		fmt.Fprintf(&args, "    <string>%s</string>\n", xmlText(arg))
	}
	for _, entry := range d.Env {
		name, value, _ := strings.Cut(entry, "=")
		fmt.Fprintf(&env, "    <key>%s</key><string>%s</string>\n", xmlText(name), xmlText(value))
	}
	return fmt.Appendf(nil, plistLayout, label, &args, &env, restartPause.Seconds(), stopTimeout.Seconds()), nil
}

func xmlText(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(text)) // a Builder never fails
	return b.String()
}

// plistNode is an element of a property list. A dict's items are keys and values in turn.
type plistNode struct {
	Text  string      `xml:",chardata"`
	Items []plistNode `xml:",any"`
}

func (n plistNode) pairs(yield func(key string, value plistNode) bool) {
	for pair := range slices.Chunk(n.Items, 2) {
		if len(pair) < 2 || !yield(pair[0].Text, pair[1]) {
			return
		}
	}
}

func (launchd) decode(data []byte) (d Definition, err error) {
	var plist struct {
		Dict plistNode `xml:"dict"`
	}
	if err := xml.Unmarshal(data, &plist); err != nil {
		return d, err
	}
	keys := maps.Collect(plist.Dict.pairs)
	for _, key := range []string{"MaterializeDatalessFiles", "ProcessType"} {
		if _, found := keys[key]; !found {
			d.Lacks = append(d.Lacks, key)
		}
	}
	for key, value := range keys {
		switch {
		case key == "ProgramArguments" && len(value.Items) > 0:
			d.Program = value.Items[0].Text
		case key == "EnvironmentVariables":
			for name, text := range value.pairs {
				d.Env = append(d.Env, name+"="+text.Text)
			}
		}
	}
	return d, nil
}

func (l launchd) baseEnv(context.Context) []string {
	return pick(l.env, "HOME", "USER", "LOGNAME", "SHELL", "TMPDIR")
}

// launchd finds the file by itself, at the next login or start.
func (launchd) enable(context.Context, Definition) error { return nil }
func (launchd) disable(context.Context) error            { return nil }

func (l launchd) start(ctx context.Context) error {
	if l.state(ctx) == Running {
		return nil
	}
	return l.restart(ctx)
}

func (l launchd) stop(ctx context.Context) error {
	unloaded := func(ctx context.Context) bool {
		_, err := l.launchctl(ctx, "print", l.target())
		return err != nil
	}
	if unloaded(ctx) {
		return nil
	}
	// bootout may return, even with an error, while the gateway still drains.
	_, err := l.launchctl(ctx, "bootout", l.target())
	if await(ctx, managerTimeout, unloaded) {
		return nil
	}
	return errors.Join(i18n.Errorf(sayLaunchdNotStopped), err)
}

// restart takes two calls if the file has changed, since launchd keeps the
// version that it last loaded. Only then must its caller outlive the gateway.
func (l launchd) restart(ctx context.Context) error {
	if l.upToDate(ctx) {
		_, err := l.launchctl(ctx, "kickstart", "-k", l.target())
		return err
	}
	if err := l.stop(ctx); err != nil {
		return err
	}
	_, err := l.launchctl(ctx, "bootstrap", l.domain(), l.file())
	return err
}

// upToDate reports whether launchd has loaded the program and settings that are in the file.
func (l launchd) upToDate(ctx context.Context) bool {
	d, unreadable := Service{l}.Definition()
	loaded, err := l.launchctl(ctx, "print", l.target())
	if unreadable != nil || err != nil || !strings.Contains(loaded, "program = "+d.Program+"\n") {
		return false
	}
	if !slices.Contains(d.Lacks, "ProcessType") && strings.Contains(loaded, "spawn type = daemon") {
		return false // that is the type of a job that was loaded without the key
	}
	missing := func(entry string) bool {
		return !strings.Contains(loaded, "\t"+strings.Replace(entry, "=", " => ", 1)+"\n")
	}
	dropped := func(name string) bool {
		return config.Env{Vars: d.Env}.Get(name) == "" && strings.Contains(loaded, "\t"+name+" => ")
	}
	return !slices.ContainsFunc(d.Env, missing) && !slices.ContainsFunc(Settings(), dropped)
}

func (l launchd) state(ctx context.Context) State {
	out, err := l.launchctl(ctx, "print", l.target())
	_, exit, _ := strings.Cut(out, "last exit code = ")
	switch {
	case err != nil:
		return Stopped
	case strings.Contains(out, "state = running"):
		return Running
	case exit != "" && '1' <= exit[0] && exit[0] <= '9':
		return Failing
	}
	return Stopped
}

func (launchd) advice() i18n.Text {
	return launchdAdvice.With()
}

func (launchd) domain() string   { return fmt.Sprintf("gui/%d", os.Getuid()) }
func (l launchd) target() string { return l.domain() + "/" + label }

func (l launchd) launchctl(ctx context.Context, args ...string) (string, error) {
	return call(ctx, l.env, append([]string{"launchctl"}, args...)...)
}

var (
	launchdAdvice = i18n.Phrase{
		ZH: "它会在你登录桌面时启动。如果项目在“文稿”“桌面”或 iCloud 云盘里，请在 macOS 询问时允许 wegate 访问。",
		EN: "It starts when you log in to the desktop. If a project is in Documents, Desktop or iCloud Drive, allow wegate to reach it when macOS asks.",
	}
	sayLaunchdNotStopped = i18n.Phrase{ZH: "launchd 没有停掉服务：请再试一次", EN: "launchd has not stopped the service: try again"}
)
