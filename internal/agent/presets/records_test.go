package presets

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
)

func appendRecord(t *testing.T, path, line string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	old, _ := os.ReadFile(path)
	if err := os.WriteFile(path, fmt.Appendln(old, line), 0o600); err != nil {
		t.Fatal(err)
	}
}

func userRecord(id, dir, content string) string {
	return fmt.Sprintf(`{"type":"user","sessionId":%q,"cwd":%q,"message":{"content":%s}}`, id, dir, content)
}

func TestRecordsOfFoldersWithOneSlugAreKeptApart(t *testing.T) {
	root := t.TempDir()
	japanese, notes := filepath.Join(root, "日语"), filepath.Join(root, "笔记")
	folder := filepath.Join(root, slug(japanese))
	appendRecord(t, filepath.Join(folder, "a.jsonl"), "not JSON")
	appendRecord(t, filepath.Join(folder, "a.jsonl"), userRecord("a", japanese, `"<command-name>/clear</command-name>"`))
	appendRecord(t, filepath.Join(folder, "a.jsonl"), userRecord("a", japanese, `[{"text":"駅はどこ"}]`))
	appendRecord(t, filepath.Join(folder, "b.jsonl"), userRecord("b", notes, `"买牛奶"`))
	appendRecord(t, filepath.Join(folder, "empty.jsonl"), `{"type":"mode","sessionId":"empty"}`)
	for dir, want := range map[string]string{japanese: "a 駅はどこ", notes: "b 买牛奶"} {
		got := records{root: root, folders: []string{slug(dir)}}.list(dir)
		if len(got) != 1 || got[0].ID+" "+got[0].Title != want {
			t.Errorf("%s has %+v, want %s", dir, got, want)
		}
	}
}

func TestOnlyTheUsersWordsMoveASessionOn(t *testing.T) {
	root := t.TempDir()
	path := filepath.Join(root, "p", "a.jsonl")
	appendRecord(t, path, userRecord("a", root, `"from the phone"`))
	movedOn := records{root: root, folders: []string{"p"}}.watch("a")
	appendRecord(t, path, `{"type":"ai-title","title":"user"}`)
	appendRecord(t, path, userRecord("a", root, `[{"type":"tool_result","content":"late"}]`))
	if movedOn() {
		t.Error("the program's own notes count")
	}
	appendRecord(t, path, userRecord("a", root, `"from the desk"`))
	if !movedOn() {
		t.Error("the user's words do not count")
	}
}

func TestASessionFromThePhoneIsTitledByTheUsersWords(t *testing.T) {
	if got := ownWords("[wegate: standing briefing]\nRules.\n\n[wegate: this turn]\nNow: noon\n\n买牛奶"); got != "买牛奶" {
		t.Errorf("got %q", got)
	}
}
