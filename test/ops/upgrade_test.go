package ops

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"wegate/ilink/ilinktest"
	"wegate/internal/ops/doctor"
	"wegate/internal/store"
	"wegate/internal/testkit/rig"
)

// format2 was made by commit d2aec3d, for a user in /home/mei, and is never made
// again. Its home has three turns, the second undone and the third's answer still
// waiting, and one run of a job. Beside it are a backup of that home, and what
// that commit's commands printed.
const format2 = "testdata/format2"

// upgraded returns a machine with that home, on which this wegate has not yet
// run, and the phone of its owner.
func upgraded(t *testing.T) (*rig.Rig, *ilinktest.Phone) {
	t.Parallel()
	r := rig.New(t)
	must(t, os.CopyFS(r.Dir, os.DirFS(filepath.Join(format2, "home"))))
	self, err := os.Executable()
	must(t, err)
	r.Program("agent", `exec '`+self+`' "$1" "$HOME/scripted"`)
	must(t, os.Chmod(r.Path("notes/shopping.md"), 0o600)) // as its receipt has it
	phone := r.WeChat.Link(rig.Owner)                     // the simulator that made the fixture is gone
	editStore(t, r, `UPDATE accounts SET token = ?, bot_id = ?, base_url = ?, cursor = ''`, phone.Account().Token, phone.Account().BotID, r.WeChat.URL)
	editStore(t, r, `UPDATE messages SET external_id = 'earlier-' || external_id`) // this one counts from the same id
	return r, phone
}

// moveRecords points the stored turns at this machine's project.
func moveRecords(t *testing.T, r *rig.Rig) {
	t.Helper()
	inJSON := strings.ReplaceAll(r.Path("notes"), `\`, `\\`)
	editStore(t, r, `UPDATE turns SET record = replace(record, '/home/mei/notes', ?)`, inJSON)
	note, err := os.Stat(r.Path("notes/shopping.md")) // Windows shows the mode 0600 as 0666
	must(t, err)
	editStore(t, r, `UPDATE turns SET record = replace(record, 'mode":384', ?)`, fmt.Sprintf(`mode":%d`, note.Mode().Perm()))
}

// editStore runs SQL on the store without migrating it.
func editStore(t *testing.T, r *rig.Rig, statement string, args ...any) {
	t.Helper()
	db, err := sql.Open("sqlite", r.Path(".wegate/wegate.db"))
	must(t, err)
	_, err = db.Exec(statement, args...)
	must(t, err, db.Close())
}

// wantFields fails the test unless got has every field of want, with its value.
func wantFields(t *testing.T, path string, want, got any) {
	t.Helper()
	switch want := want.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for name, value := range want {
			wantFields(t, path+"."+name, value, fields[name])
		}
	case []any:
		items, _ := got.([]any)
		if len(items) != len(want) {
			t.Fatalf("%s has %d items, want %d", path, len(items), len(want))
		}
		for i := range want {
			wantFields(t, path+"[]", want[i], items[i])
		}
	default:
		if got != want {
			t.Errorf("%s = %v, want %v", path, got, want)
		}
	}
}

func wantWhatWasPrinted(t *testing.T, r *rig.Rig) {
	t.Helper()
	for _, command := range []string{"turns", "turns-show-1", "turns-show-2", "jobs-history", "jobs-show-1"} {
		var want, got any
		printed, err := os.ReadFile(filepath.Join(format2, "printed", command+".json"))
		must(t, err, json.Unmarshal(printed, &want))
		r.JSON(&got, strings.Split(command, "-")...)
		wantFields(t, command, want, got)
	}
}

func TestAFormat2HomeIsReadBeforeAnyStart(t *testing.T) {
	r, _ := upgraded(t)
	before := r.Read(".wegate/wegate.db")
	wantWhatWasPrinted(t, r)
	if status := r.Status(); status.Waiting != 1 || len(status.Accounts) != 1 {
		t.Errorf("status = %+v", status)
	}
	rig.Contains(t, r.Run("jobs"), "recap", "passed")
	rig.Contains(t, r.Run("usage", "--since", "all"), "@me        3      300", "job:recap  1      100")
	rig.Contains(t, r.Run("explain", "hello"), "notes")
	found := diagnose(t, r)
	rig.Contains(t, found[doctor.Warning], "format 2")
	found.wantNoFault(t)
	r.Run("backup", "before.tar.gz")
	if r.Read(".wegate/wegate.db") != before {
		t.Error("a command that only reads changed the store")
	}
}

func TestAFormat2HomeCarriesOn(t *testing.T) {
	r, phone := upgraded(t)
	moveRecords(t, r)
	editStore(t, r, `UPDATE sessions SET dir = replace(dir, '/home/mei/notes', ?)`, r.Path("notes"))
	r.Start()
	phone.Say("/redo")
	r.Await(phone, "This answer had to wait.")
	r.Await(phone, "shopping.md")
	rig.Contains(t, r.Read("notes/shopping.md"), "oat milk")
	r.Ask(phone, "/undo")
	rig.Contains(t, r.Read("notes/shopping.md"), "eggs")

	rig.Contains(t, r.Ask(phone, "{say=after the upgrade}").Text, "after the upgrade")
	rig.Contains(t, r.Run("jobs", "run", "recap"), "run 2")
	if turns := r.Turns(); len(turns) != 4 || turns[3].Tools[0].Command != "ls" {
		t.Errorf("turns = %+v", turns)
	}
}

func TestAFormat2ReceiptIsUndone(t *testing.T) {
	r, phone := upgraded(t)
	moveRecords(t, r)
	const edited = "- oat milk\n- mine\n" // as the second turn left it, and a line since
	r.Write("notes/shopping.md", edited)
	r.Start()
	phone.Say("/undo")
	r.Await(phone, "keeping other edits: shopping.md")
	if got := r.Read("notes/shopping.md"); got != "- eggs\n- mine\n" {
		t.Errorf("after /undo the note holds %q", got)
	}
	if second := r.Turns()[1]; !second.Undone || len(second.Tools) != 1 {
		t.Errorf("the turn should be marked undone, and keep its call: %+v", second)
	}

	rig.Contains(t, r.Ask(phone, "/redo").Text, "Restored: shopping.md")
	if got := r.Read("notes/shopping.md"); got != edited {
		t.Errorf("after /redo the note holds %q", got)
	}
}

func TestAFormat2BackupRestores(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	backup, err := filepath.Abs(filepath.Join(format2, "backup.tar.gz"))
	must(t, err)
	r.Run("restore", backup)
	st, err := store.Open(r.Path(".wegate/wegate.db"))
	must(t, err)
	must(t, st.Close())
	wantWhatWasPrinted(t, r)
}

func TestAnEmptiedStoreIsNoNewHome(t *testing.T) {
	r := newRig(t, "")
	r.Run("chat", "hello")
	r.Write(".wegate/wegate.db", "")
	for _, command := range []string{"start", "status", "turns", "doctor"} {
		refused(t, r, []string{command}, "the store is damaged", "emptied", "wegate restore")
	}
	refused(t, r, []string{"backup"}, "emptied")

	must(t, os.Remove(r.Path(".wegate/wegate.db")))
	rig.Contains(t, r.Run("chat", "{say=afresh}"), "afresh")
}
