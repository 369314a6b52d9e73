package remind

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"wegate/internal/agent"
	"wegate/internal/channel"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

// Limits on what can be set.
const (
	maxReminders = 200
	maxText      = 1000 // characters
	minRepeat    = time.Minute
)

type request struct {
	Text, At, In, Repeat string
	List                 bool
	Cancel               int64
}

// Call carries out a call of the remind tool from one of the owner's direct chats.
func (s *Service) Call(ctx context.Context, c chat.Conversation, args json.RawMessage) (string, error) {
	return agent.Handle(func(_ context.Context, req request) (string, error) {
		switch {
		case req.Cancel != 0:
			said, err := s.cancel(req.Cancel)
			if errors.Is(err, store.ErrNotFound) {
				err = fmt.Errorf("there is no reminder %d: list them to see their numbers", req.Cancel)
			}
			return said, err
		case req.List:
			return s.List()
		}
		return s.set(c, req)
	})(ctx, args)
}

func (s *Service) set(c chat.Conversation, req request) (said string, err error) {
	rules := s.opts.Rules()
	r := store.Reminder{To: c, Text: s.opts.Secrets.Clean(strings.TrimSpace(req.Text)), Repeat: strings.TrimSpace(req.Repeat)}
	if r.Text == "" || utf8.RuneCountInString(r.Text) > maxText {
		return "", fmt.Errorf("give text, of at most %d characters", maxText)
	}
	if r.DueAt, err = req.first(time.Now().In(rules.Location)); err != nil {
		return "", err
	}
	if req.At != "" || req.In != "" {
		r.ChosenAt = time.Now()
	}
	if !channel.TraitsOf(c).Messenger { // it can only be answered
		if r.To, err = rules.Address(config.Target{Kind: config.ToOwner}); err != nil {
			return "", err
		}
	}
	err = s.opts.Store.Commit(func(tx *store.Tx) error {
		all, err := tx.Reminders()
		if err != nil {
			return err
		}
		if len(all) >= maxReminders {
			return fmt.Errorf("at most %d reminders can be kept: cancel one first", maxReminders)
		}
		r.ID, err = tx.NewReminder(r)
		return err
	})
	if err != nil {
		return "", err
	}
	s.alarm.Kick()
	said = "Set: " + s.describe(r)
	if !s.opts.Serving {
		said += "\nTell the user that it is sent only while `wegate start` runs, which it does not now."
	}
	return said, nil
}

// first returns when the reminder is first due.
func (req request) first(now time.Time) (due time.Time, err error) {
	if strings.TrimSpace(req.Repeat) != "" {
		schedule, err := config.ParseSchedule(req.Repeat, now.Location())
		if err != nil {
			return due, fmt.Errorf("repeat is not a cron line (%w): write minute, hour, day, month and weekday, as in 0 8 * * 1-5", err)
		}
		due = schedule.Next(now)
		if schedule.Next(due).Sub(due) < minRepeat {
			return due, errors.New("a reminder can repeat at most once a minute")
		}
	}
	switch {
	case req.At != "" && req.In != "", req.At == "" && req.In == "" && due.IsZero():
		return due, errors.New("give one of at, in and repeat")
	case req.At != "":
		due, err = parseTime(req.At, now.Location())
	case req.In != "":
		wait, bad := time.ParseDuration(req.In)
		due = now.Add(wait)
		if bad != nil {
			err = fmt.Errorf("in is %q: write hours and minutes, as in 1h30m", req.In)
		}
	}
	if err == nil && !due.After(now) {
		err = fmt.Errorf("that time has passed: it is now %s", now.Format(i18n.TimeLayout))
	}
	return due, err
}

func parseTime(text string, zone *time.Location) (time.Time, error) {
	for _, layout := range []string{"2006-01-02T15:04", "2006-01-02T15:04:05", time.RFC3339, "2006-01-02T15:04Z07:00"} {
		if t, err := time.ParseInLocation(layout, strings.Replace(strings.TrimSpace(text), " ", "T", 1), zone); err == nil {
			return t, nil
		}
	}
	return time.Time{}, fmt.Errorf("at is %q: write a date and a time, as in 2026-06-03 08:00", text)
}
