// Package remind sends the owner a message at a time that they asked for. No
// model takes part once a reminder is set.
package remind

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"time"

	"wegate/internal/access"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/jobs/alarm"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/internal/util/redact"
)

const (
	// A reminder that is later than this says when it was due.
	punctual   = 2 * time.Minute
	afterFault = 2 * time.Second
)

// Options are the parts that a Service works with.
type Options struct {
	Rules   func() *access.Rules
	Store   *store.Store
	Outbox  *outbox.Outbox
	Secrets *redact.Filter
	Log     *slog.Logger
	// Serving says that Run will be called, as it is only in a gateway.
	Serving bool
}

// Service keeps and sends reminders.
type Service struct {
	opts  Options
	alarm *alarm.Alarm
}

// New returns a service, which sends nothing until it is run.
func New(o Options) *Service { return &Service{opts: o, alarm: alarm.New(time.Now)} }

// Run sends each reminder when it is due, until ctx ends. One whose time passed
// while wegate was down is sent at once, and once.
func (s *Service) Run(ctx context.Context) {
	s.alarm.Run(ctx, func(now time.Time) time.Time {
		next, err := s.sendDue(now)
		if err != nil {
			s.opts.Log.Error("reminders wait, because the store has failed", "error", err)
			return now.Add(afterFault)
		}
		return next
	})
}

func (s *Service) sendDue(now time.Time) (next time.Time, err error) {
	reminders, err := s.opts.Store.Reminders()
	for _, r := range reminders {
		if due := s.correctedDue(r, now); !due.Equal(r.DueAt) {
			r.DueAt = due
			if err = s.opts.Store.Write(func(tx *store.Tx) error { return tx.MoveReminder(r.ID, due) }); err != nil {
				break
			}
		}
		if !r.DueAt.After(now) {
			if r.DueAt, err = s.send(r, now); err != nil {
				break
			}
		}
		next = alarm.Sooner(next, r.DueAt)
	}
	return next, err
}

// correctedDue returns when a reminder is due, allowing for a clock that was far
// ahead when its time was worked out. One that was set then keeps its delay.
func (s *Service) correctedDue(r store.Reminder, now time.Time) time.Time {
	if r.ChosenAt.Sub(now) > alarm.MaxSetback {
		return now.Add(r.DueAt.Sub(r.ChosenAt))
	}
	schedule, err := config.ParseSchedule(r.Repeat, s.opts.Rules().Location)
	if err != nil || !r.ChosenAt.IsZero() {
		return r.DueAt
	}
	if next := schedule.Next(now); !next.IsZero() && r.DueAt.Sub(next) > alarm.MaxSetback {
		return next
	}
	return r.DueAt
}

// send puts a reminder in the outbox, and returns when it is next due, if ever.
func (s *Service) send(r store.Reminder, now time.Time) (next time.Time, err error) {
	rules := s.opts.Rules()
	text := rules.Language.Say(sayReminder, r.Text)
	if now.Sub(r.DueAt) > punctual {
		text += "\n\n" + rules.Language.Say(sayLate, r.DueAt.In(rules.Location).Format(i18n.TimeLayout))
	}
	if schedule, err := config.ParseSchedule(r.Repeat, rules.Location); err == nil {
		next = schedule.Next(now)
	}
	_, err = s.opts.Outbox.Send(outbox.Post{To: r.To, Purpose: chat.Notice, Text: text}, func(tx *store.Tx) error {
		if next.IsZero() {
			return tx.DeleteReminder(r.ID)
		}
		return tx.MoveReminder(r.ID, next)
	})
	return next, err
}

// List describes the reminders for chat.
func (s *Service) List() (string, error) {
	rules := s.opts.Rules()
	reminders, err := s.opts.Store.Reminders()
	if err != nil || len(reminders) == 0 {
		return rules.Language.Say(sayNone), err
	}
	lines := make([]string, len(reminders))
	for i, r := range reminders {
		lines[i] = "- " + s.describe(r)
	}
	return strings.Join(lines, "\n") + "\n\n" + rules.Language.Say(sayHowToCancel), nil
}

func (s *Service) describe(r store.Reminder) string {
	rules := s.opts.Rules()
	when := r.DueAt.In(rules.Location).Format(i18n.TimeLayout)
	if r.Repeat != "" {
		when = rules.Language.Say(sayRepeats, when, r.Repeat)
	}
	return rules.Language.Say(sayEntry, r.ID, when, i18n.Clip(strings.Join(strings.Fields(r.Text), " "), 100))
}

// Cancel deletes a reminder, and says for chat what became of it.
func (s *Service) Cancel(id int64) (string, error) {
	said, err := s.cancel(id)
	if errors.Is(err, store.ErrNotFound) {
		return s.opts.Rules().Language.Say(sayNoSuch, id), nil
	}
	return said, err
}

func (s *Service) cancel(id int64) (string, error) {
	reminders, err := s.opts.Store.Reminders()
	if err != nil {
		return "", err
	}
	i := slices.IndexFunc(reminders, func(r store.Reminder) bool { return r.ID == id })
	if i < 0 {
		return "", store.ErrNotFound
	}
	defer s.alarm.Kick()
	err = s.opts.Store.Commit(func(tx *store.Tx) error { return tx.DeleteReminder(id) })
	return s.opts.Rules().Language.Say(sayCancelled, s.describe(reminders[i])), err
}
