package console

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"wegate/internal/agent"
	"wegate/internal/changes"
	"wegate/internal/chat"
	"wegate/internal/store"
	"wegate/routing"
)

const hostile = `<script>alert(1)</script><img src=x>`

var terminal = chat.Conversation{Channel: routing.Terminal}

func turn(text string, status store.TurnStatus) store.Turn {
	return store.Turn{Conversation: terminal, Sender: terminal, Project: "notes", Text: text, Status: status, StartedAt: time.Now()}
}

// receiptOf returns a real receipt for writing files in the notes.
func (w *world) receiptOf(files map[string]string) changes.Receipt {
	service := changes.NewService(w.home.Snapshots(), changes.Options{})
	watch, err := service.Begin(w.Context(), filepath.Join(w.dir, "notes"))
	w.must(err)
	watch.Start(w.Context(), changes.Call{Anywhere: true})
	for name, content := range files {
		w.write("notes/"+name, content)
	}
	r, err := watch.Receipt(w.Context())
	watch.Discard()
	w.must(errors.Join(err, service.Close()))
	return r
}

// disk describes every file under the scratch folder.
func (w *world) disk() (list []string) {
	w.must(filepath.Walk(w.dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			list = append(list, fmt.Sprint(path, info.Size(), info.ModTime()))
		}
		return err
	}))
	return list
}

func TestANewHome(t *testing.T) {
	w := newWorld(t)
	w.get("/").says("Gateway Stopped", "wechat needs login", "No turns in these days", "No turns yet")
	w.get("/turns").says("No turns yet")
	w.get("/jobs").says("recap", "0 18 * * *", "18:00", "No runs yet")
	w.get("/login").says("None is linked")
	w.get("/route").says("日语学习")

	w.must(os.RemoveAll(string(w.home)))
	for _, path := range []string{"/", "/route", "/turns", "/jobs", "/login"} {
		w.get(path).is(http.StatusOK).says("There is no config yet")
	}
	if _, err := os.Stat(string(w.home)); err == nil {
		t.Error("looking created a home")
	}
}

func TestABrokenHome(t *testing.T) {
	w := newWorld(t)
	w.addTurns(turn("still readable", store.TurnAnswered))
	w.write(".wegate/config.toml", "langauge = 1\n"+goodConfig) //nolint:misspell // that is the mistake
	for _, path := range []string{"/", "/route", "/turns", "/turns/1", "/jobs", "/login"} {
		w.get(path).is(http.StatusOK).says("The config has an error", "config.toml:1")
	}
	w.get("/").says("Gateway Stopped")
	w.get("/turns").says("still readable", "Asia/Shanghai")
	w.post("/route", url.Values{"text": {"hi"}}).says("needs a config without errors")
	w.post("/login", nil).is(http.StatusConflict)

	w.write(".wegate/config.toml", goodConfig)
	w.write(".wegate/wegate.db", strings.Repeat("not a database", 100))
	w.get("/turns").is(http.StatusInternalServerError).says("wegate.db", "wegate doctor").lacks("config has an error")
}

func TestBadRequests(t *testing.T) {
	w := newWorld(t)
	for path, want := range map[string]int{
		"/nowhere": 404, "/turns/7": 404, "/turns/x": 404, "/jobs/7": 404, "/login/qr.png": 404,
		"/?days=100000": 400, "/?days=x": 400, "/turns?before=-1": 400, "/jobs?before=x": 400, "/turns?a=%zz": 400,
	} {
		w.get(path).is(want)
	}
	w.get("/turns?from=nonsense").says(`"nonsense" is not a conversation`)
	w.post("/route", url.Values{"text": {strings.Repeat("x", maxForm)}}).is(http.StatusBadRequest).says("over 1 MB")
}

func TestLanguageAndTheme(t *testing.T) {
	w := newWorld(t)
	r := w.post("/look", url.Values{"language": {"zh"}, "back": {"/turns?status=failed"}}).says("没有符合条件的记录")
	if r.path != "/turns?status=failed" {
		t.Errorf("the switch led to %s", r.path)
	}
	w.post("/look", url.Values{"theme": {"dark"}}).says("概览", "深色").lacks(`data-theme=""`)
	w.post("/look", url.Values{"language": {"tlh"}, "theme": {"<b>"}}).says("Overview", "Auto")
}

func TestRoute(t *testing.T) {
	w := newWorld(t)
	try := func(text, from string) reply {
		return w.post("/route", url.Values{"text": {text}, "from": {from}}).is(http.StatusOK)
	}
	try("日语学习 </textarea>"+hostile, "").says("→ japanese it has the keyword 日语学习", "Explain the grammar.", hostile).lacks("sk-0123456789abcdef")
	try("milk", "").says("→ notes the default project")
	try("milk", "wechat:stranger").says(`conversations = ["wechat:stranger"]`).lacks("→ notes")
	try("milk", "wechat:@nobody").says("No account is linked")
}

func TestTurnsAreFilteredAndPaged(t *testing.T) {
	w := newWorld(t)
	var list []store.Turn
	for i := range rowsPerPage + 2 {
		list = append(list, turn(fmt.Sprintf("good %d.", i), store.TurnAnswered), turn(fmt.Sprintf("bad %d.", i), store.TurnFailed))
	}
	list[0].Project, list[0].Conversation = "gone", chat.Conversation{Channel: routing.WeChat, ID: "mei"}
	list[2].Tools, list[2].Receipt.Files = []agent.ToolCall{{Name: "Read"}}, []changes.Change{{Path: "a.md"}}
	w.addTurns(list...)

	first := w.get("/turns?status=failed").says("bad 31.", "bad 2.").lacks("good ", "bad 1.", "First page")
	w.get(first.next()).says("bad 1.", "bad 0.", "First page").lacks("good ", "bad 2.", "Next page")
	w.get("/turns?project=gone").says("good 0.").lacks("good 1.")
	w.get("/turns?from=wechat:mei").says("good 0.").lacks("good 1.")
	w.get("/turns?changed=on").says("good 1.").lacks("good 0.")
	w.get("/turns?no-tools=on&before=5").says("good 0.").lacks("good 1.")
	w.get("/turns?project=" + url.QueryEscape("' OR 1=1 --")).says("No turn matches")
}

func TestATurnIsShownAsText(t *testing.T) {
	w := newWorld(t)
	x := turn("asked "+hostile, store.TurnAnswered)
	x.StartedAt = time.Date(2026, 6, 2, 7, 4, 0, 0, time.UTC)
	x.EndedAt, x.Answer, x.Prompt, x.Rejected, x.Error, x.Post = x.StartedAt.Add(90*time.Second), "said "+hostile, "told "+hostile, "draft "+hostile, "why "+hostile, "p"
	x.Tools = []agent.ToolCall{{Kind: agent.Execute, Command: "echo " + hostile, Status: agent.Denied}}
	x.Receipt = w.receiptOf(map[string]string{"AGENTS.md": hostile + "\n", "photo.bin": "\x00\x01\x02\xff\x00\x00\x07"})
	x.Receipt.Files = append(x.Receipt.Files, changes.Change{Path: "file " + hostile, Kind: changes.Changed, NotUndoable: true})
	w.addTurns(x)
	w.record(func(tx *store.Tx) error { return tx.Enqueue([]store.Send{{To: terminal, Post: "p", Text: "piece"}}) })

	before := w.disk()
	w.get("/turns/1").says(x.Text, x.Answer, x.Prompt, x.Rejected, x.Error, "echo "+hostile+" denied", "file "+hostile,
		"- Keep notes short. + "+hostile, "photo.bin is not text", "It has no snapshot", "piece waiting", "2026-06-02 15:04", "1 min 30 s")
	for _, path := range []string{"/", "/turns", "/turns/1"} {
		if r := w.get(path).says(x.Text); strings.Contains(r.html, "<script>") || strings.Contains(r.html, "<img src=x") {
			t.Errorf("%s has the message as markup", path)
		}
	}
	if after := w.disk(); !slices.Equal(before, after) {
		t.Errorf("looking changed the disk from\n%q\nto\n%q", before, after)
	}
	w.must(os.RemoveAll(w.home.Snapshots()))
	w.get("/turns/1").says("The snapshot has expired")
}

func TestALargeTurnIsBounded(t *testing.T) {
	w := newWorld(t)
	files := map[string]string{"00.md": strings.Repeat("a long file\n", 20_000)}
	for i := 1; i <= filesPerPage; i++ {
		files[fmt.Sprintf("%02d.md", i)] = "text\n"
	}
	x := turn("many", store.TurnAnswered)
	x.Receipt, x.Prompt = w.receiptOf(files), strings.Repeat("x", maxShown)+"THE END"
	w.addTurns(x)
	first := w.get("/turns/1").says("19.md", "The rest of the diff is left out", "prints it all").lacks("20.md", "THE END", "data-live")
	w.get(first.next()).says("20.md").lacks("19.md")
	w.get("/turns/1?files=999").is(http.StatusOK)
}

func TestARunIsShownStepByStep(t *testing.T) {
	w := newWorld(t)
	at := time.Date(2026, 6, 2, 10, 0, 0, 0, time.UTC)
	w.record(func(tx *store.Tx) error {
		id, err := tx.NewRun(store.Run{
			Job: "recap", Project: "notes", Trigger: store.Trigger{Kind: store.ByEvent, Name: "close", At: at, Payload: hostile},
			Status: store.RunFailed, StartedAt: at, EndedAt: at.Add(time.Minute), FailedStep: "verify", Error: "figures differ", Rejected: "a draft",
			RolledBack: []changes.Result{{Path: "STATE.md", Outcome: changes.Restored}}, Left: []string{"mine.md"},
			Replaced: []store.Replaced{{Path: "STATE.md", Text: "a bad day"}},
		})
		return errors.Join(err,
			tx.SetCheckpoint(id, 0, store.Checkpoint{Name: "prices", Kind: "run", Output: "3000", Verdict: store.StepPassed, Gates: []string{"fresh"}, ReusedFrom: 9}),
			tx.SetCheckpoint(id, 1, store.Checkpoint{Name: "verify", Kind: "check", Input: "Is it so?", Verdict: store.StepFailed}),
			tx.SetNotice(store.Notice{Run: id, Target: "mail", State: store.Failed, Detail: "exit 1"}))
	})
	w.get("/jobs").says("recap failed", "#1 · verify · figures differ", "2026-06-02 18:00", "not sent")
	w.get("/jobs?job=other").says("No runs yet")
	w.get("/jobs/1").says("It failed at the step verify", "prices command passed", "Gates passed fresh", "Reused from #9", "Output 3000",
		"verify check failed", "Input Is it so?", "a draft", "STATE.md restored", "mine.md may be yours", "a bad day", "mail not sent exit 1", hostile)
}

func TestEveryPhraseIsThereInBothLanguages(t *testing.T) {
	han := func(s string) bool {
		return strings.ContainsFunc(s, func(r rune) bool { return unicode.Is(unicode.Han, r) })
	}
	for key, p := range phrases() {
		if p.ZH == "" || p.EN == "" || strings.Count(p.ZH, "%") != strings.Count(p.EN, "%") || han(p.EN) && key != "look.other-language" {
			t.Errorf("%s is %+v", key, p)
		}
	}
	pages, _ := filepath.Glob("templates/*.html")
	code, _ := filepath.Glob("*.go")
	uses := regexp.MustCompile(`(?:say |say\([\w.]+, |refuse\([\w.]+, |template ("empty") )"([\w.-]+)"`)
	for _, name := range append(pages, code...) {
		source, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		for _, use := range uses.FindAllStringSubmatch(string(source), -1) {
			if phrases()[use[2]].EN == "" || use[1] != "" && phrases()[use[2]+".hint"].EN == "" {
				t.Errorf("%s uses %s, which has no phrase or no hint", name, use[2])
			}
		}
	}
}

func FuzzParseDiff(f *testing.F) {
	f.Add("--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+b\n")
	f.Add("x was changed; it is not text.\n")
	f.Fuzz(func(t *testing.T, text string) {
		for _, line := range parseDiff(text) {
			if !strings.Contains(text, line.Text) || (line.Kind == "added") != (line.Sign == "+") {
				t.Errorf("%q gave %+v", text, line)
			}
		}
	})
}
