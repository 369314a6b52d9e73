package chat

import (
	"fmt"
	"strings"
	"testing"

	"wegate/internal/testkit/rig"
)

func TestTheOwnerIsToldWhyAScriptCannotUseTheirHomeFolder(t *testing.T) {
	r, owner, guest := shop(t, "allow_commands = ['sh list.sh', 'sh save.sh']\n"+runCommands(t))
	r.Write("prices.csv", "")
	r.Write(".ssh/id", "SECRET")
	r.Write(".config/shop/settings", "")
	r.Write("shop/list.sh", "ls ~/.config; ls ~ && cat ~/.ssh/id")
	r.Write("shop/save.sh", "echo x >~/report.txt")
	r.Ask(owner, "/status") // so that notices can be sent

	got := r.Ask(guest, "RUN sh list.sh").Text
	rig.Contains(t, got, "shop", "The sandbox kept")
	rig.Lacks(t, got, "prices.csv", "sandbox_paths")
	line := fmt.Sprintf("sandbox_paths = [%q]", r.Dir)
	rig.Contains(t, r.Await(owner, "from listing").Text, line)
	r.Ask(guest, "RUN sh save.sh")
	rig.Contains(t, r.Await(owner, "directly in "+r.Dir).Text, r.Path("data"))

	r.Stop()
	r.Write(".wegate/config.toml", strings.Replace(r.Read(".wegate/config.toml"), "allow_commands =", line+"\nallow_commands =", 1))
	r.Write("data/", "")
	r.Write("shop/save.sh", "echo SAVED >~/data/report.txt")
	r.Start()
	got = r.Ask(guest, "RUN sh list.sh").Text
	rig.Contains(t, got, "prices.csv")
	rig.Lacks(t, got, "SECRET")
	r.Ask(guest, "RUN sh save.sh")
	rig.Contains(t, r.Read("data/report.txt"), "SAVED")
}
