package ops

import (
	"context"
	"fmt"
	"os"
	"sync"
	"testing"
	"time"

	"wegate/internal/daemon"
	"wegate/internal/daemon/home"
	"wegate/internal/ops/backup"
	"wegate/internal/store"
	"wegate/internal/testkit/portable"
	"wegate/internal/testkit/rig"
	"wegate/routing"
)

func TestBackupWhileRunningAndRestore(t *testing.T) {
	r := newRig(t, "")
	r.Write(".wegate/MEMORY.md", "- 喜欢绿茶\n")
	phone := r.Login(rig.Owner)
	r.Start()
	r.Ask(phone, "{say=before the backup}")

	ctx, stop := context.WithCancel(t.Context())
	var chatting sync.WaitGroup
	chatting.Go(func() {
		for n := 0; ctx.Err() == nil; n++ {
			_, _ = daemon.ChatRoute.Call(t.Context(), daemon.Socket(home.Dir(r.Path(".wegate"))), fmt.Sprintf("{say=busy %d}", n))
		}
	})
	var made backup.Made
	r.JSON(&made, "backup")
	stop()
	chatting.Wait()
	if info, err := os.Stat(made.Path); err != nil || !portable.HasMode(info, 0o600) {
		t.Errorf("%s is not private (%v)", made.Path, err)
	}
	refused(t, r, []string{"backup", made.Path}, "exists", "--force")
	refused(t, r, []string{"restore", "--force", made.Path}, "wegate is running")
	r.Stop()

	r.Write(".wegate/MEMORY.md", "- changed since\n")
	refused(t, r, []string{"restore", made.Path}, "not empty", "--force")
	var done backup.Restored
	r.JSON(&done, "restore", "--force", made.Path)
	if kept, _ := os.ReadFile(done.Kept + "/MEMORY.md"); string(kept) != "- changed since\n" || r.Read(".wegate/MEMORY.md") != "- 喜欢绿茶\n" {
		t.Errorf("kept %q, and restored %q", kept, r.Read(".wegate/MEMORY.md"))
	}

	must(t, os.RemoveAll(r.Path(".wegate")))
	r.Run("restore", made.Path)
	diagnose(t, r).wantNoFault(t)
	rig.Contains(t, r.Run("turns", "show", "1"), "before the backup")
	r.Start()
	rig.Contains(t, r.Ask(phone, "{say=without a new scan}").Text, "without a new scan")
}

func TestBackupWritesOnlyWhereItWasMeant(t *testing.T) {
	r := newRig(t, "")
	refused(t, r, []string{"backup", "unplugged/"}, "cannot write in "+r.Path("unplugged"))
	refused(t, r, []string{"backup", "-"}, "name a file")
	refused(t, r, []string{"backup", "a.tar.gz", "-o", "b.tar.gz"}, "once")
	rig.Contains(t, r.Run("backup", "-o", "b.tar.gz"), r.Path("b.tar.gz"))
	rig.Contains(t, r.Run("restore", "--yes", "b.tar.gz"), "before-restore-")
}

func TestRetentionAppliesAtStart(t *testing.T) {
	r := newRig(t, "")
	terminal := routing.Conversation{Channel: routing.Terminal}
	st, err := store.Open(r.Path(".wegate/wegate.db"))
	must(t, err)
	for _, days := range []int{40, 31, 29, 1} {
		must(t, st.Write(func(tx *store.Tx) error {
			_, err := tx.NewTurn(store.Turn{Conversation: terminal, Sender: terminal, Status: store.TurnAnswered, StartedAt: time.Now().AddDate(0, 0, -days)})
			return err
		}))
	}
	must(t, st.Close())
	r.Configure("retention = \"30d\"\n" + notes)
	r.Start()
	r.Eventually("two turns are left", func() bool { return len(r.Turns()) == 2 })
	if turns := r.Turns(); turns[1].ID != 3 {
		t.Errorf("left %+v", turns)
	}
}
