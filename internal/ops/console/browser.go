package console

import (
	"errors"
	"os/exec"
	"runtime"

	"wegate/internal/config"
)

// OpenBrowser asks the desktop to show a link, and does not wait for it.
func OpenBrowser(link string, env config.Env) error {
	var cmd *exec.Cmd
	switch {
	case runtime.GOOS == "windows":
		cmd = exec.Command("rundll32", "url.dll,FileProtocolHandler", link)
	case runtime.GOOS == "darwin":
		cmd = exec.Command("open", link)
	case env.Get("DISPLAY") == "" && env.Get("WAYLAND_DISPLAY") == "":
		// xdg-open would start a text browser, which would use up the link.
		return errors.New("there is no desktop")
	default:
		cmd = exec.Command("xdg-open", link)
	}
	cmd.Env = env.Vars
	if err := cmd.Start(); err != nil {
		return err
	}
	return cmd.Process.Release() // it may be the browser itself, which outlives the console
}
