package chat

import (
	"database/sql"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"wegate/ilink/ilinktest"
	"wegate/internal/testkit/rig"
)

func wantFiles(t *testing.T, r *rig.Rig, namesAndTexts ...string) {
	t.Helper()
	for pair := range slices.Chunk(namesAndTexts, 2) {
		if got := r.Read(pair[0]); got != pair[1] {
			t.Errorf("%s holds %q, want %q", pair[0], got, pair[1])
		}
	}
}

func noError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestTheUsersOwnNoteSurvivesUndoAndMove(t *testing.T) {
	r, phone := serve(t, twoVaults)
	phone.Say("{write=agent.md:agent} {wait=../go} {say=written}")
	r.Eventually("the agent has written", func() bool { return r.Read("notes/agent.md") != "" })
	r.Write("notes/mine.md", "mine")
	r.Write("go", "")
	answer := r.Await(phone, "written").Text
	rig.Contains(t, answer, "agent.md")
	rig.Lacks(t, answer, "mine.md")
	id := strconv.FormatInt(r.Turns()[0].ID, 10)
	rig.Contains(t, r.Run("turns", "show", id), "changed meanwhile", "mine.md")

	r.Ask(phone, "/undo")
	wantFiles(t, r, "notes/agent.md", "", "notes/mine.md", "mine")
	rig.Contains(t, r.Run("turns"), "undone")
	r.Ask(phone, "/redo")
	rig.Lacks(t, r.Run("turns"), "undone")
	r.Ask(phone, "/move japanese")
	wantFiles(t, r, "notes/agent.md", "", "notes/mine.md", "mine", "japanese/agent.md", "agent\n")
	rig.Contains(t, r.Run("turns"), "moved to japanese")

	r.Ask(phone, "/note one more turn")
	rig.Contains(t, r.Ask(phone, "/redo").Text, "agent.md", "japanese stays")
	wantFiles(t, r, "notes/agent.md", "agent\n")
	rig.Contains(t, r.Ask(phone, "/redo").Text, "no /undo or /move")
}

func TestNoUndoReachesALiveDatabase(t *testing.T) {
	for _, mode := range []string{"delete", "wal"} {
		t.Run(mode, func(t *testing.T) {
			r, owner := serve(t, twoVaults+`conversations = ["wechat:@mum"]`)
			guest := r.Login("mum@im.wechat", "--name", "mum")
			crm, err := sql.Open("sqlite", r.Path("japanese/crm.db")+"?_pragma=journal_mode("+mode+")")
			noError(t, err)
			defer crm.Close()
			crm.SetMaxOpenConns(1)
			_, err = crm.Exec("CREATE TABLE orders (id)")
			noError(t, err)
			bookDuring := func(phone *ilinktest.Phone, name string) string {
				phone.Say("日语学习 {tool=lookup} {touch=../asked-" + name + "} {wait=../" + name + "} {tool=lookup} {say=answered}")
				r.Eventually("the agent is at work", func() bool {
					_, err := os.Stat(r.Path("asked-" + name))
					return err == nil
				})
				_, err := crm.Exec("INSERT INTO orders VALUES (1)")
				noError(t, err)
				r.Write(name, "")
				return r.Await(phone, "answered").Text
			}

			rig.Lacks(t, bookDuring(guest, "guest"), "crm.db")
			rig.Contains(t, r.Ask(guest, "/撤销").Text, "No turn of this conversation has changed a file")
			bookDuring(owner, "owner")
			rig.Contains(t, r.Ask(owner, "/undo crm.db").Text, "A database cannot be undone")
			var orders int
			if err := crm.QueryRow("SELECT count(*) FROM orders").Scan(&orders); err != nil || orders != 2 {
				t.Errorf("there are %d orders (%v), want 2", orders, err)
			}
		})
	}
}

func TestUndoOfANoteThatGitIgnores(t *testing.T) {
	r, phone := serve(t, twoVaults+"[wechat]\nsend_gap = \"0s\"\ncaption_wait = \"10m\"\n")
	r.Write("notes/.gitignore", "daily/\nfiles/\n")
	r.Write("notes/.obsidian/daily-notes.json", `{"folder": "daily", "format": "[today]", "template": "T"}`)
	r.Write("notes/T.md", "# Today\n")
	r.Ask(phone, "日语学习 {write=lesson.md:lesson}")
	r.Ask(phone, "/use notes")
	phone.Send(ilinktest.Image(picture))
	rig.Contains(t, r.Ask(phone, "/note 打错字了").Text, "created daily/today.md")
	written := r.Read("notes/daily/today.md") + "\nmine\n"
	r.Write("notes/daily/today.md", written)

	rig.Contains(t, r.Ask(phone, "/undo").Text, "keeping other edits")
	wantFiles(t, r, "notes/daily/today.md", "# Today\n\nmine\n", "japanese/lesson.md", "lesson\n")
	if left := filesUnder(r, "notes/files"); len(left) > 0 {
		t.Errorf("the attachment is left: %q", left)
	}

	rig.Contains(t, r.Ask(phone, "/undo").Text, "日语学习", "created lesson.md", "/yes")
	wantFiles(t, r, "japanese/lesson.md", "lesson\n")
	rig.Contains(t, r.Ask(phone, "/yes").Text, "Removed: lesson.md")
	rig.Contains(t, r.Ask(phone, "/yes").Text, "No such request")
	rig.Contains(t, r.Ask(phone, "/undo").Text, "no earlier ones")

	r.Ask(phone, "/redo")
	r.Ask(phone, "/redo")
	wantFiles(t, r, "notes/daily/today.md", written, "japanese/lesson.md", "lesson\n")
	if back := filesUnder(r, "notes/files"); len(back) != 1 {
		t.Errorf("after /redo the attachments are %q", back)
	}

	r.Ask(phone, "/undo")
	r.Ask(phone, "/move japanese")
	if here, there := filesUnder(r, "notes/files"), filesUnder(r, "japanese/附件"); len(here) != 0 || len(there) != 1 {
		t.Errorf("after /undo and /move the attachments are %q and %q", here, there)
	}
}

func TestUndoAsksBeforeItPassesOverAWriteWithNoReceipt(t *testing.T) {
	r, phone := serve(t, twoVaults+"[projects.notes.capture]\nformat = \"[today]\"\n")
	r.Write("notes/today.md", "caf\xe9\n")
	r.Ask(phone, "日语学习 {write=lesson.md:lesson}")
	r.Ask(phone, "/use notes")
	for _, message := range []string{"/记住不吃香菜", "/note 打错字了", "{tool=make}"} {
		r.Ask(phone, message)
		rig.Contains(t, r.Ask(phone, "/undo").Text, "nothing that /undo can take back", "created lesson.md", "/yes")
		wantFiles(t, r, "japanese/lesson.md", "lesson\n")
	}
	rig.Contains(t, r.Ask(phone, "/yes").Text, "Removed: lesson.md")

	r.Ask(phone, "/redo")
	r.Ask(phone, "only a question")
	rig.Contains(t, r.Ask(phone, "/undo").Text, "Removed: lesson.md")
}

func TestTheOwnerReversesAGuestsUndo(t *testing.T) {
	r, owner := serve(t, twoVaults+`conversations = ["wechat:@mum"]`+"\n"+`guest_permissions = "edits"`)
	guest := r.Login("mum@im.wechat", "--name", "mum")
	r.Ask(owner, "/status") // WeChat delivers only to someone who has written
	r.Ask(guest, "{write=one.md:one}")
	r.Ask(guest, "{write=two.md:two}")
	second := strconv.FormatInt(r.Turns()[0].ID, 10)
	r.Ask(guest, "/undo")
	rig.Contains(t, r.Await(owner, "two.md").Text, "mum has undone", "japanese", "/redo #"+second)
	r.Ask(guest, "/undo")
	r.Ask(guest, "/yes")
	r.Await(owner, "one.md")
	wantFiles(t, r, "japanese/one.md", "", "japanese/two.md", "")

	rig.Contains(t, r.Ask(owner, "/重做 ＃"+second).Text, "mum", "two.md")
	rig.Contains(t, r.Ask(owner, "/redo").Text, "mum", "one.md")
	wantFiles(t, r, "japanese/one.md", "one\n", "japanese/two.md", "two\n")
	if bubbles := owner.Bubbles(); len(bubbles) != 5 {
		t.Errorf("the owner has %+v, want two notices and three replies", bubbles)
	}
}

func TestWhatIsTypedWhileAnApprovalWaitsIsTheUsers(t *testing.T) {
	r, phone := serve(t, twoVaults)
	r.Ask(phone, "{request=make notes}")
	r.Write("notes/mine.md", "mine")
	rig.Lacks(t, r.Ask(phone, "/yes").Text, "mine.md")
	rig.Contains(t, r.Ask(phone, "/undo mine").Text, "Removed: mine.md")
}

func TestUndoTakesBackWhatTheAgentRemembered(t *testing.T) {
	r, phone := serve(t, twoVaults)
	rig.Contains(t, r.Ask(phone, `日语学习 {mcp=wegate remember "text":"oat milk"}`).Text, "changed MEMORY.md")
	r.Ask(phone, "/undo")
	wantFiles(t, r, "japanese/MEMORY.md", "- JAPANESE-MEMORY")
}

func TestNotesThatCannotBeWrittenAsTheyShould(t *testing.T) {
	r, phone := serve(t, twoVaults+"[projects.notes.capture]\nformat = \"[today]\"\n")
	r.Write("notes/today.md", "caf\xe9\n")
	rig.Contains(t, r.Ask(phone, "/note 买牛奶").Text, "Save it as UTF-8")
	wantFiles(t, r, "notes/today.md", "caf\xe9\n")

	r.Write("notes/today.md", "күн\n")
	r.Write("notes/.obsidian/daily-notes.json", `{"folder": "dai`)
	rig.Contains(t, r.Ask(phone, "/retry").Text, "daily-notes.json", "defaults")
	wantFiles(t, r, "notes/today.md", "күн\n\n买牛奶\n")
	if answer := r.Ask(phone, "a question").Text; strings.Contains(answer, "daily-notes.json") {
		t.Errorf("a reply that the settings did not affect says %q", answer)
	}
}

func TestUndoAndRedoSayWhichWayAFileWent(t *testing.T) {
	r, phone := serve(t, twoVaults)
	r.Ask(phone, "{write=a.md:one} {say=written}")
	r.Ask(phone, "{write=a.md:two} {say=written}")
	rig.Contains(t, r.Ask(phone, "/撤销 a.md。").Text, "Undone. Restored: a.md")
	wantFiles(t, r, "notes/a.md", "one\n")
	rig.Contains(t, r.Ask(phone, "/重做。").Text, "Redone. Restored: a.md")
	wantFiles(t, r, "notes/a.md", "two\n")
}
