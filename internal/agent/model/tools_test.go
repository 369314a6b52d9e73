package model

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wegate/internal/agent"
	"wegate/internal/util/textfile"
)

func (r *rig) wantFile(name, want string) {
	r.Helper()
	if got, err := os.ReadFile(r.path(name)); string(got) != want {
		r.Errorf("%s holds %q (%v), want %q", name, got, err, want)
	}
}

func TestFiles(t *testing.T) {
	r := newRig(t, Options{})
	r.use("write_file", `{"path":"语法/a.md","content":"one C++\ntwo two"}`, agent.Completed, "语法/a.md")
	r.use("write_file", `{"path":"语法/a.md","content":"three","append":true}`, agent.Completed, "")
	r.use("edit_file", `{"path":"语法/a.md","old":"two","new":"2"}`, agent.Failed, "2 times")
	r.use("edit_file", `{"path":"语法/a.md","old":"two two","new":"2"}`, agent.Completed, "")
	r.wantFile("语法/a.md", "one C++\n2\nthree")
	r.use("read_file", `{"path":`+quote(r.path("语法/a.md"))+`,"line":3}`, agent.Completed, "three")
	r.use("list_files", ``, agent.Completed, "语法/")
	r.use("search_files", `{"pattern":"c++"}`, agent.Completed, "语法/a.md:1: one C++")
	r.use("search_files", `{"pattern":"^语法"}`, agent.Completed, "语法/a.md")
	r.use("search_files", `{"pattern":"four"}`, agent.Completed, "No matches")

	for name, content := range map[string]string{
		"gbk.txt": "\xd3\xe0\xb6\xee\xb2\xbb\xd7\xe3\r\na\r\n", "bin": "\x7fELF\x02\x01\x01\x00\x00\x00\x00", ".far.md.icloud": "", "long": strings.Repeat("line\n", 9000),
	} {
		r.must(os.WriteFile(r.path(name), []byte(content), 0o644))
	}
	r.use("edit_file", `{"path":"gbk.txt","old":"不足\na","new":"\nb"}`, agent.Completed, "")
	r.wantFile("gbk.txt", "\xd3\xe0\xb6\xee\r\nb\r\n")
	r.use("read_file", `{"path":"long"}`, agent.Completed, "read it from line")
	r.use("search_files", `{"pattern":"line"}`, agent.Completed, "Stopped early")
	r.use("read_file", `{"path":"bin"}`, agent.Failed, "not a text file")
	r.use("read_file", `{"path":"语法"}`, agent.Failed, "not a regular file")
	r.use("write_file", `{"path":"far.md","content":""}`, agent.Failed, "not downloaded")
}

// stuckDrive opens nothing until it is closed.
type stuckDrive chan struct{}

func (d stuckDrive) Open(string) (fs.File, error) {
	<-d
	return nil, fs.ErrClosed
}

func TestStalledReadIsGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		drive := make(stuckDrive)
		defer close(drive)
		if _, err := readInTime(drive, "a.md", 1); !errors.Is(err, textfile.ErrNotDownloaded) {
			t.Errorf("the error is %v", err)
		}
	})
}

func TestBadCallsGoBackToTheModel(t *testing.T) {
	r := newRig(t, Options{})
	r.use("write_file", `{"path":"a.md","content":"cut`, agent.Failed, "not one complete JSON object")
	r.wantSent(true, `"arguments":"{}"`)
	r.use("write_file", `{"path":"a.md"}`, agent.Failed, "content is missing")
	r.use("read_file", `{"path":7}`, agent.Failed, "schema")
	r.use("read_file", `[]`, agent.Failed, "JSON object")
	r.use("run_command", `{}`, agent.Failed, "command is missing")
	r.use("fly", `{}`, agent.Failed, "no such tool")
}

func TestPathsStayInside(t *testing.T) {
	outside, skill := t.TempDir(), filepath.Join(t.TempDir(), "SKILL.md")
	r := newRig(t, Options{Skills: func() []Skill { return []Skill{{"tea", skill}} }})
	r.must(os.WriteFile(filepath.Join(outside, "a"), []byte("PRIVATE"), 0o644))
	r.must(os.WriteFile(skill, []byte("Boil water."), 0o644))
	r.must(os.Symlink(outside, r.path("link")))
	for _, path := range []string{outside + "/a", "../a", "link/a", "link/new/b", "~/a"} {
		for _, name := range []string{"read_file", "list_files", "search_files", "write_file", "edit_file"} {
			r.use(name, `{"content":"x","old":"P","new":"x","pattern":"P","path":`+quote(path)+`}`, agent.Denied, "outside")
		}
	}
	r.use("search_files", `{"pattern":"private"}`, agent.Completed, "No matches")
	r.wantFile("link/a", "PRIVATE")
	if swapped := (place{r.model.Dir, "link/a"}); swapped.write(nil) == nil {
		t.Error("a symlink made after the check was followed")
	}

	r.use("load_skill", `{"name":"/Tea"}`, agent.Completed, "Boil water.")
	r.use("load_skill", `{"name":"coffee"}`, agent.Failed, "tea")
	r.use("read_file", `{"path":`+quote(skill)+`}`, agent.Completed, "Boil water.")
	r.use("write_file", `{"content":"","path":`+quote(skill)+`}`, agent.Denied, "outside")
}

func TestCommands(t *testing.T) {
	t.Setenv("OWN", "wegate's")
	r := newRig(t, Options{})
	r.use("run_command", `{"command":"echo \"[$GIVEN$OWN]\" > out"}`, agent.Completed, "no output")
	r.wantFile("out", "[yes]\n")
	r.use("run_command", `{"command":"echo a; echo b >&2; exit 3"}`, agent.Failed, "exit status 3\n\na\n\n\nb")
	r.use("run_command", `{"command":"while :; do sleep 9; done","seconds":1}`, agent.Failed, "killed after 1s")
	if result := r.use("run_command", `{"command":"while printf %9999s y; do :; done"}`, agent.Failed, "too much"); len(result) > maxResult {
		t.Errorf("the result has %d bytes", len(result))
	}
}

func TestServers(t *testing.T) {
	server := mcp.NewServer(&mcp.Implementation{Name: "crm"}, nil)
	server.AddTool(&mcp.Tool{Name: "sales", InputSchema: json.RawMessage(noSchema)}, func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: "¥42"}}}, nil
	})
	var down atomic.Bool
	handler := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if down.Load() {
			w.WriteHeader(http.StatusForbidden)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(web.Close)
	r := newRig(t, Options{})
	r.setup.MCP = []agent.MCPServer{{Name: "crm", URL: web.URL}, {Name: "gone", Command: []string{"no-such-server"}}}

	r.use("mcp__crm__sales", "{}", agent.Completed, "¥42")
	if c := r.seen.Requests()[0]; c.Kind != agent.MCP || c.Server != "crm" || c.Name != "sales" {
		t.Errorf("the call is %+v", c)
	}
	r.wantSent(true, "MCP server gone")
	down.Store(true)
	r.use("mcp__crm__sales", "{}", agent.Failed, "crm")
	down.Store(false)
	r.use("mcp__crm__sales", "{}", agent.Completed, "¥42")
}

func TestAliasesAreValidAndDistinct(t *testing.T) {
	valid, taken := regexp.MustCompile(`^[\w-]{1,64}$`), map[string]bool{}
	for _, name := range []string{"a.b", "a_b", "查询", "汇总", strings.Repeat("x", 70), strings.Repeat("x", 71)} {
		a := alias("crm", name)
		if !valid.MatchString(a) || taken[a] {
			t.Errorf("%s becomes %s", name, a)
		}
		taken[a] = true
	}
}
