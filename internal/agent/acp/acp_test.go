package acp_test

import (
	"os"
	"path/filepath"
	"testing"

	"go.uber.org/goleak"

	"wegate/internal/agent"
	"wegate/internal/agent/acp"
	"wegate/internal/agent/agenttest"
)

func TestMain(m *testing.M) {
	agenttest.ServeACPIfAsked()
	if len(os.Args) == 2 && os.Args[1] == cannedArg {
		serveCanned()
	}
	goleak.VerifyTestMain(m)
}

func scripted(t testing.TB, dir string) agent.Agent {
	return acp.New(agenttest.Launch(t, dir, agenttest.ACPArg, agenttest.Home(dir)), acp.Options{})
}

func TestSuite(t *testing.T) {
	t.Parallel()
	agenttest.Run(t, agenttest.Fixture{
		Can: agenttest.Everything,
		New: func(t *testing.T, dir string) agent.Agent { return scripted(t, dir) },
		Missing: func(_ *testing.T, dir string) agent.Agent {
			return acp.New(agent.Launch{Command: []string{"no-such-agent"}, Dir: dir}, acp.Options{})
		},
	})
}

func project(t testing.TB) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	dir := filepath.Join(root, "project")
	must(t, os.Mkdir(dir, 0o755))
	return dir
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB, a agent.Agent, setup agent.Setup) agent.Session {
	t.Helper()
	t.Cleanup(func() { must(t, a.Close()) })
	s, err := a.Open(t.Context(), setup)
	must(t, err)
	return s
}

func TestFoldersModesAndPictures(t *testing.T) {
	dir := project(t)
	const png = "\x89PNG\r\n\x1a\n"
	var files []string
	for name, content := range map[string]string{"small.dat": png, "large.png": png + string(make([]byte, 4<<20)), "text.png": "words"} {
		files = append(files, filepath.Join(dir, name))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	s := open(t, scripted(t, dir), agent.Setup{Permissions: agent.Edits})
	levels := []agent.Level{agent.Edits, agent.All, agent.ReadOnly}
	for _, level := range levels {
		_, err := s.Ask(t.Context(), agent.Prompt{Permissions: level, Messages: []agent.Message{{Text: "look", Files: files}}}, new(agenttest.Recorder))
		must(t, err)
	}
	seen, err := agenttest.ReadPrompts(agenttest.Home(dir))
	must(t, err)
	for i, mode := range []string{"default", "yolo", "default"} {
		p := seen[i]
		if p.Mode != mode || p.SessionDir != dir || p.ProcessDir != dir || len(p.Images) != 1 || p.Images[0] != "image/png" {
			t.Errorf("at the level %s the agent saw %+v", levels[i], p)
		}
	}
}

func BenchmarkTurn(b *testing.B) {
	s := open(b, scripted(b, project(b)), agent.Setup{Permissions: agent.Ask})
	b.ReportAllocs()
	for b.Loop() {
		_, err := agenttest.Ask(b.Context(), s, "hello", new(agenttest.Recorder))
		must(b, err)
	}
}

// BenchmarkCost shows that a call and a chunk cost the same in a short turn and a long one.
func BenchmarkCost(b *testing.B) {
	s := open(b, scripted(b, project(b)), agent.Setup{Permissions: agent.Ask})
	for _, directive := range []string{"calls=400", "calls=2000", "long=4000", "long=20000"} {
		b.Run(directive, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				_, err := agenttest.Ask(b.Context(), s, "{"+directive+"}", new(agenttest.Recorder))
				must(b, err)
			}
		})
	}
}
