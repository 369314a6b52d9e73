// Package cli tests the command line with the scripts in testdata.
package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"wegate/ilink/ilinktest"
	"wegate/internal/testkit/portable"
	"wegate/internal/testkit/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

type wechatKey struct{}

// TestScripts gives each script a home of its own, a PATH with wegate and repeat, and
// a simulated WeChat. "scan USER [DIGITS]" has a user scan the next QR code,
// "writes USER TEXT" has them write, and
// "shown USER TEXT" checks that their phone shows a text.
func TestScripts(t *testing.T) {
	programs := t.TempDir()
	portable.Link(t, rig.Binary(t), filepath.Join(programs, "wegate"))
	portable.Script(t, filepath.Join(programs, "repeat"), "cat")
	self := portable.Self(t)
	phone := func(ts *testscript.TestScript, user string) *ilinktest.Phone {
		return ts.Value(wechatKey{}).(*ilinktest.Server).Phone(user)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			wechat := ilinktest.NewServer()
			env.Defer(wechat.Close)
			env.Values[wechatKey{}] = wechat
			bin := filepath.Join(env.WorkDir, "bin")
			env.Vars = append(portable.Env(env.WorkDir, programs+string(filepath.ListSeparator)+bin),
				"WORK="+env.WorkDir, "SCRIPTED="+self, "WEGATE_WECHAT_URL="+wechat.URL, "exe="+portable.Exe, "$=$")
			return os.MkdirAll(bin, 0o755)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"scan": func(ts *testscript.TestScript, _ bool, args []string) {
				phone(ts, args[0]).Scan(ilinktest.Scan{Code: strings.Join(args[1:], "")})
			},
			"writes": func(ts *testscript.TestScript, _ bool, args []string) { phone(ts, args[0]).Say(args[1]) },
			"shown": func(ts *testscript.TestScript, negated bool, args []string) {
				if texts := phone(ts, args[0]).Texts(); slices.Contains(texts, args[1]) == negated {
					ts.Fatalf("the phone shows %q", texts)
				}
			},
		},
	})
}

func TestDemo(t *testing.T) {
	demo := exec.Command("go", "run", "wegate/tools/demo", rig.Binary(t))
	demo.Env = append(demo.Environ(), "CGO_ENABLED=0") // as for `make build`, whose packages it then reuses
	out, err := demo.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	_, chat, _ := strings.Cut(string(out), "$ wegate start")
	chat, _, _ = strings.Cut(chat, "$ wegate turns")
	first, rest, _ := strings.Cut(chat, "第二句呢")
	rig.Contains(t, first, "[japanese] 我在 japanese 里运行", "先注假名", "正在准备 N4")
	rig.Contains(t, rest, "第 2 句", "我在 GalaxyMe 里运行", "做了一份计划", "它的理由：检查", "⏳", "周报写好了")
	rig.Contains(t, rest, "已剪藏《手冲咖啡的三个变量》", "找到 2 篇", "太酸就磨细一点", "notes: Clippings/手冲咖啡的三个变量.md")
	rig.Lacks(t, rest, "先注假名")
	if n := strings.Count(rest, "🔐"); n != 1 {
		t.Errorf("the task took %d approvals:\n%s", n, rest)
	}
}
