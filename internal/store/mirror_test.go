package store

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"wegate/internal/agent"
	"wegate/internal/chat"
	"wegate/routing"
)

// After any writes, kept or rolled back, the mirror says what SQLite says.
func TestTheMirrorAgreesWithSQLite(t *testing.T) {
	s, _ := linked(t)
	random := rand.New(rand.NewPCG(1, 2)) //nolint:gosec // it must be repeatable
	conversations := []chat.Conversation{mei, {Channel: routing.API, ID: "glasses"}}
	refused, hits := errors.New("rolled back"), 0
	for i := range 500 {
		at, writes, fails := time.UnixMilli(int64(1000+i)), 1+random.IntN(3), random.IntN(10) == 0
		err := s.Write(func(tx *Tx) (err error) {
			for range writes {
				err = errors.Join(err, anyWrite(tx, random, conversations[random.IntN(2)], at))
			}
			if fails {
				return errors.Join(err, refused)
			}
			return err
		})
		if !fails {
			check(t, err)
		}
		for _, c := range conversations {
			mirrored := s.mirror.get(c)
			if mirrored == nil {
				continue
			}
			hits++
			stored, err := s.load(c)
			check(t, err)
			for _, session := range mirrored.sessions {
				current, err := s.CurrentSession(c, session.Project)
				check(t, err)
				stored.sessions = append(stored.sessions, current)
			}
			if diff := cmp.Diff(stored, mirrored, cmp.AllowUnexported(live{}, conversationRow{}), cmpopts.EquateEmpty()); diff != "" {
				t.Fatalf("after write %d:\n%s", i, diff)
			}
		}
		mirrored, _ := s.Unpaid()
		if stored, _ := s.queries.Unpaid(); len(mirrored) != len(stored) {
			t.Fatalf("after write %d: unpaid %v, stored %v", i, mirrored, stored)
		}
	}
	if hits < 300 {
		t.Errorf("the mirror was compared only %d times", hits)
	}
}

func anyWrite(tx *Tx, random *rand.Rand, c chat.Conversation, at time.Time) error {
	word := fmt.Sprint("w", random.IntN(3))
	stored, err := tx.load(c)
	if err != nil {
		return err
	}
	switch kind := random.IntN(14); {
	case kind == 0 && len(stored.open) > 0:
		m := stored.open[random.IntN(len(stored.open))]
		m.State, m.Plan = []MessageState{Queued, Done}[random.IntN(2)], Plan{Project: word}
		return tx.SetMessage(m)
	case kind <= 2 && len(stored.open) > 0:
		m := stored.open[0]
		turn := Turn{Conversation: c, Project: word, Messages: []int64{m.Row}, EndedAt: at}
		if turn.ID, err = tx.NewTurn(turn); err != nil || kind == 1 {
			return err
		}
		if err := tx.EndTurn(turn); err != nil || word != "w0" {
			return err
		}
		return tx.SetMessage(m) // reopened, as by a hand-over
	case kind <= 4 && len(stored.waiting) > 0:
		send := stored.waiting[0]
		send.State, send.Detail = []SendState{Accepted, Failed, Accepted, Waiting}[random.IntN(4)], word
		return errors.Join(tx.SetSend(send), tx.RecordSend(c, at))
	case kind == 5:
		return tx.Enqueue([]Send{{To: c, Post: word, Text: word, CreatedAt: at}})
	case kind == 6:
		return tx.SetRouteState(c, RouteState{State: routing.State{LastProject: word, LastAt: at}, UncaptionedMedia: []int64{1}})
	case kind == 7:
		return errors.Join(tx.Hold(c, stored.row.Heard), tx.Refuse(c, at))
	case kind == 8:
		_, err := tx.NewSession(c, word, "/"+word)
		return err
	case kind == 9:
		session, err := tx.CurrentSession(c, word)
		session.LastAt, session.Agents = at, map[string]agent.ResumeState{word: {Turn: at.Unix()}}
		return errors.Join(err, tx.SetSession(session))
	case kind == 10:
		return []func() error{
			func() error { return tx.Withdraw(word) },
			func() error { return tx.Abandon(c, at) },
			func() error { return tx.SetUnpaid(Unpaid{Agent: "a"}) },
			func() error { return tx.ClearUnpaid("a") },
		}[random.IntN(4)]()
	}
	return tx.receive(word, chat.Message{ID: fmt.Sprint(random.IntN(2000)), Conversation: c, Sender: c, Text: word, ReplyToken: word}, at)
}
