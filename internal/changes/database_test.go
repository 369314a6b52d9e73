package changes

import (
	"database/sql"
	"strings"
	"testing"

	"wegate/internal/util/i18n"
)

// crm is a program that keeps its database open.
type crm struct {
	*project
	db *sql.DB
}

func openCRM(t *testing.T, journalMode string) crm {
	p := newProject(t, Options{})
	db, err := sql.Open("sqlite", sqliteURI(p.path("客户 #1.data"), "_pragma=journal_mode("+journalMode+")"))
	p.must(err)
	t.Cleanup(func() { p.must(db.Close()) })
	db.SetMaxOpenConns(1)
	_, err = db.Exec("CREATE TABLE orders (id)")
	p.must(err)
	c := crm{p, db}
	c.book()
	return c
}

func (c crm) book() {
	_, err := c.db.Exec("INSERT INTO orders VALUES (1)")
	c.must(err)
}

func (c crm) wantOrders(want int) {
	c.Helper()
	var got int
	if err := c.db.QueryRow("SELECT count(*) FROM orders").Scan(&got); err != nil || got != want {
		c.Errorf("there are %d orders (%v), want %d", got, err, want)
	}
}

func inBothJournalModes(t *testing.T, test func(c crm)) {
	for _, mode := range []string{"delete", "wal"} {
		t.Run(mode, func(t *testing.T) { test(openCRM(t, mode)) })
	}
}

func TestDatabaseIsNeitherCopiedNorRestored(t *testing.T) {
	inBothJournalModes(t, func(c crm) {
		c.settle()
		c.wantFiles(c.turn(func() { c.wantOrders(1) }))
		r := c.turn(c.book)
		if got, want := r.Line(i18n.English), "📝 changed 客户 #1.data (a database, not undoable)"; got != want {
			c.Errorf("Line = %q, want %q", got, want)
		}
		c.wantReport(c.undo(r), "database 客户 #1.data")
		c.wantOrders(2)
		if files, _ := c.listStore(); len(files) > 0 {
			c.Errorf("the snapshots hold %d files", len(files))
		}
	})
}

func TestEncryptedDatabaseIsKnownByItsSideFile(t *testing.T) {
	p := newProject(t, Options{}, "vault.bin", "\x13\x37", "vault.bin-wal", "\x99", "dream-journal", "a")
	r := p.turn(func() { p.write("vault.bin-wal", "\x99\x98", "dream-journal", "b") })
	p.wantReport(p.undo(r), "restored dream-journal", "database vault.bin")
}

func TestStateDatabaseIsRolledBackUnderAnOpenConnection(t *testing.T) {
	inBothJournalModes(t, func(c crm) {
		const name = "客户 #1.data"
		rollBack := func(afterwards func()) string {
			w := c.watch(name)
			defer w.Discard()
			c.call(w, Call{Anywhere: true}, c.book)
			afterwards()
			_, report, err := w.Rollback(c.Context(), name)
			c.must(err)
			return report.Text(i18n.English)
		}
		if got := rollBack(func() {}); got != "Restored: "+name {
			c.Errorf("the rollback says %q", got)
		}
		c.wantOrders(1)
		if got := rollBack(c.book); !strings.HasPrefix(got, "Edited since") {
			c.Errorf("after another's order, the rollback says %q", got)
		}
		c.wantOrders(3)
	})
}
