package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"wegate/internal/chat"
	"wegate/routing"
)

// ledger fills a store with exchanges, as the gateway would.
type ledger struct {
	*Store
	t    *testing.T
	path string
	n    int
}

var (
	pruneChat   = chat.Conversation{Channel: routing.WeChat, ID: "mei"}
	pruneCutoff = time.Date(2026, 6, 1, 0, 0, 0, 0, time.UTC)
	longAgo     = pruneCutoff.AddDate(0, -1, 0)
	lately      = pruneCutoff.AddDate(0, 1, 0)
)

func newLedger(t *testing.T) *ledger {
	l := &ledger{t: t, path: filepath.Join(t.TempDir(), "wegate.db")}
	var err error
	if l.Store, err = Open(l.path); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = l.Close() })
	return l
}

func (l *ledger) do(fn func(*Tx) error) {
	l.t.Helper()
	if err := l.Write(fn); err != nil {
		l.t.Fatal(err)
	}
}

// exchange stores a message, session, turn and send, which all get the id that it returns.
func (l *ledger) exchange(at time.Time, plan Plan, status TurnStatus, sent SendState) int64 {
	l.t.Helper()
	l.n++
	id, name := int64(l.n), fmt.Sprint("x", l.n)
	plan.Session = id
	t := Turn{ID: id, Conversation: pruneChat, Session: id, Project: "notes", Status: status, StartedAt: at, Messages: []int64{id}, Post: name}
	l.do(func(tx *Tx) error {
		_, sessionErr := tx.NewSession(pruneChat, "notes", "/notes")
		err := errors.Join(sessionErr, tx.SetSession(Session{ID: id, LastAt: at}),
			tx.receive("wechat", chat.Message{ID: name, Conversation: pruneChat, Sender: pruneChat}, at),
			tx.SetMessage(Message{Row: id, State: Queued, Plan: plan}),
			tx.Enqueue([]Send{{To: pruneChat, Post: name, ClientID: name, CreatedAt: at, Session: id}}),
			tx.SetSend(Send{Row: id, State: sent}))
		if _, turnErr := tx.NewTurn(t); turnErr != nil || status == TurnPaused {
			return errors.Join(err, turnErr)
		}
		return errors.Join(err, tx.EndTurn(t))
	})
	return id
}

func (l *ledger) settled(at time.Time) int64 { return l.exchange(at, Plan{}, TurnAnswered, Accepted) }

func (l *ledger) prune() {
	l.t.Helper()
	if _, err := l.Prune(l.t.Context(), pruneCutoff); err != nil {
		l.t.Fatal(err)
	}
}

func (l *ledger) want(table string, want ...int64) {
	l.t.Helper()
	if got, err := all(l.queries, itself[int64], `SELECT id FROM `+table+` ORDER BY id`); err != nil || !slices.Equal(got, want) {
		l.t.Errorf("%s has %v (%v), want %v", table, got, err, want)
	}
}

func TestPruneKeepsWhatIsOpenOrNeeded(t *testing.T) {
	l := newLedger(t)
	l.settled(longAgo)
	paused := l.exchange(longAgo, Plan{}, TurnPaused, Accepted)
	unsent := l.exchange(longAgo, Plan{}, TurnAnswered, Waiting)
	retried, taken, loose := l.settled(longAgo), l.settled(longAgo), l.settled(longAgo)
	for range 2 * pruneBatch {
		l.settled(longAgo)
	}
	recent := l.exchange(lately, Plan{Retries: retried, Repeats: []int64{retried}, TakesFilesOf: []int64{taken}}, TurnAnswered, Accepted)
	l.do(func(tx *Tx) error { return tx.SetRouteState(pruneChat, RouteState{UncaptionedMedia: []int64{loose}}) })
	l.prune()

	for _, table := range []string{"turns", "sends", "sessions"} {
		l.want(table, paused, unsent, retried, recent)
	}
	l.want("messages", paused, unsent, retried, taken, loose, recent)

	again := chat.Batch{Messages: []chat.Message{{ID: fmt.Sprint("x", recent), Conversation: pruneChat, Sender: pruneChat}}}
	if err := l.Receive("wechat", again, lately); err != nil {
		t.Fatal(err)
	}
	l.want("messages", paused, unsent, retried, taken, loose, recent)
}

func TestPruneNeverFreesAnID(t *testing.T) {
	l := newLedger(t)
	l.settled(longAgo)
	newest := l.settled(longAgo)
	l.prune()
	next := l.settled(lately)
	for _, table := range []string{"turns", "messages", "sends", "sessions"} {
		l.want(table, newest, next)
	}
}

func TestPruneKeepsAWaitingPostAndDigestWhole(t *testing.T) {
	l := newLedger(t)
	l.do(func(tx *Tx) (err error) {
		for i, s := range []Send{
			{Post: "gone", State: Failed},
			{Post: "long", State: Accepted}, {Post: "long", State: Waiting},
			{Post: "notice", State: Merged, Detail: "digest"}, {Post: "digest", State: Waiting},
		} {
			s.Row, s.To, s.CreatedAt = int64(i+1), pruneChat, longAgo
			err = errors.Join(err, tx.Enqueue([]Send{s}), tx.SetSend(s))
		}
		return err
	})
	l.prune()
	l.want("sends", 2, 3, 4, 5)
}

func TestPruneRunsInSteps(t *testing.T) {
	l := newLedger(t)
	const old = 2*pruneBatch + 1
	l.do(func(tx *Tx) (err error) {
		ends := []int64{0, millis(lately)}
		for i := range int64(old) {
			ends = append(ends, millis(longAgo)+i/3)
		}
		for _, end := range ends {
			err = errors.Join(err, tx.exec(`INSERT INTO runs (job, project, status, ended_at, record) VALUES ('j', 'p', '', ?, '{}')`, end))
		}
		return err
	})
	if n, err := l.Prune(t.Context(), pruneCutoff); n != old || err != nil {
		t.Errorf("pruned %d (%v), want %d", n, err, old)
	}
	l.want("runs", 1, 2)
}

func TestPruneStopsWhenAsked(t *testing.T) {
	l := newLedger(t)
	first, second := l.settled(longAgo), l.settled(longAgo)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := l.Prune(ctx, pruneCutoff); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	l.want("turns", first, second)
}

func TestCopyAndExamine(t *testing.T) {
	l := newLedger(t)
	for range 50 {
		l.settled(lately)
	}
	name := "it's a #copy%41?.db"
	if runtime.GOOS == "windows" { // where no name has a ?
		name = strings.Replace(name, "?", "", 1)
	}
	twin := filepath.Join(t.TempDir(), name)
	if err := errors.Join(Copy(t.Context(), l.path, twin), CheckIntegrity(t.Context(), l.path), CheckIntegrity(t.Context(), twin)); err != nil {
		t.Fatal(err)
	}
	if format, err := FormatOf(twin); format != Format() || err != nil {
		t.Errorf("the copy has format %d (%v)", format, err)
	}

	data, err := os.ReadFile(twin)
	if err != nil {
		t.Fatal(err)
	}
	clear(data[len(data)-4096:])
	if err := os.WriteFile(twin, data, 0o600); err != nil {
		t.Fatal(err)
	}
	if CheckIntegrity(t.Context(), twin) == nil {
		t.Error("a blank page went unnoticed")
	}
}

func TestCopyLeavesNoSideFiles(t *testing.T) {
	l := newLedger(t)
	l.settled(lately)
	if err := errors.Join(l.Close(), Copy(t.Context(), l.path, filepath.Join(t.TempDir(), "copy"))); err != nil {
		t.Fatal(err)
	}
	if entries, _ := os.ReadDir(filepath.Dir(l.path)); len(entries) != 1 {
		t.Errorf("the folder has %v", entries)
	}
}
