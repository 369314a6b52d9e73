package permission

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"wegate/internal/agent"
	"wegate/internal/util/safefs"
)

// project has note.md, the folder sub, and the link out, which leaves it.
func project(t testing.TB) string {
	dir := t.TempDir()
	for _, err := range []error{
		os.WriteFile(filepath.Join(dir, "note.md"), nil, 0o644),
		os.Mkdir(filepath.Join(dir, "sub"), 0o755),
		os.Symlink(t.TempDir(), filepath.Join(dir, "out")),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

var reads = []string{
	"ls", "pwd && ls -la sub", "cat note.md | head -n 20", `rg -n "駅|station" -g '*.md' .`, "rg --files",
	"sed -n '1,80p' note.md", "grep -rn --include='*.md' 语法 . 2>/dev/null", "find . -name '*.md' -type f | wc -l",
	"nl -ba note.md; tail -5 note.md",
}

var others = []string{
	"", "make", "./cat note.md", "cat 'unclosed", "cat /etc/hosts", "cat ../x", "cat ~/x", "cat out/x", "cat out/../x",
	"cat $HOME", `cat "$(id)"`, "cat `id`", "cat <(id)", "cat *", "cat {a,/b}", `cat $'\x2fx'`, `cat \/etc/hosts`, "cat =ls",
	"cat note.md > copy", "cat note.md 2> log", "cat < /etc/hosts", "ls; rm x", "ls && rm x", "ls | sh", "ls &", "(ls)",
	"X=1 ls", "rg --pre=sh x", "rg --pre sh x", "rg -L x", "rg -z x", "grep -R x .", "grep -f/etc/hosts x", "tail -f note.md",
	"sed -i s/a/b/ note.md", "sed -n '1w x' note.md", "sed -n 1p -i note.md", "find . -delete", `find . -exec rm '{}' ';'`,
	"find -L .", "wc --files0-from=note.md", strings.Repeat("(", 5000),
}

func TestShellCallTellsReadingFromTheRest(t *testing.T) {
	dir := project(t)
	for kind, commands := range map[agent.ToolKind][]string{agent.Read: reads, agent.Execute: others} {
		for _, command := range commands {
			if got := ShellCall(agent.POSIX, command, dir, dir); got.Kind != kind || got.Command != command {
				t.Errorf("%.80q is %.200v, want %s", command, got, kind)
			}
		}
	}
}

func TestShellCallNamesWhatIsRead(t *testing.T) {
	dir := project(t)
	for command, want := range map[string]string{"grep -n word note.md": filepath.Join(dir, "note.md"), "ls": dir} {
		if got := ShellCall(agent.POSIX, command, dir, dir).Paths; !slices.Equal(got, []string{want}) {
			t.Errorf("%s reads %q, want %q", command, got, want)
		}
	}
}

func TestShellCallReadsSkillsOutsideTheProject(t *testing.T) {
	dir, skill := project(t), filepath.Join(t.TempDir(), "SKILL.md")
	if err := os.WriteFile(skill, nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if got := ShellCall(agent.POSIX, "cat '"+skill+"'", dir, dir); got.Kind != agent.Read || !slices.Equal(got.Paths, []string{skill}) {
		t.Errorf("the call is %#v", got)
	}
}

func TestShellCallShowsAnotherFolder(t *testing.T) {
	dir := project(t)
	for command, cwd := range map[string]string{"make": "sub", "ls": "out"} {
		got := ShellCall(agent.POSIX, command, filepath.Join(dir, cwd), dir)
		cd, rest, _ := strings.Cut(got.Command, " && ")
		args, _ := Arguments(cd)
		if got.Kind != agent.Execute || rest != command || !slices.Equal(args, []string{"cd", filepath.Join(dir, cwd)}) {
			t.Errorf("%s in %s is %+v", command, cwd, got)
		}
	}
}

func FuzzShellCall(f *testing.F) {
	for _, command := range slices.Concat(reads, others) {
		f.Add(command)
	}
	dir := project(f)
	f.Fuzz(func(t *testing.T, command string) {
		call := ShellCall(agent.POSIX, command, dir, dir)
		for _, path := range call.Paths {
			if _, err := safefs.Resolve(dir, path); err != nil && !inSkill(path) {
				t.Errorf("%q passes for reading: %v", command, err)
			}
		}
		if call.Kind == agent.Read && ShellCall(agent.POSIX, command+"\n\nrm x", dir, dir).Kind == agent.Read && !strings.HasSuffix(command, `\`) {
			t.Errorf("%q hides the command after it", command)
		}
	})
}
