package dispatch

import (
	"slices"
	"time"

	"wegate/internal/access"
	"wegate/internal/agent/failure"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/util/calendar"
	"wegate/internal/util/i18n"
)

var (
	sayCapReached = i18n.Phrase{
		ZH: "你今天在 %s 的用量已经到上限了，这条消息没有处理。额度将在 %s 恢复，到时请再发一次。",
		EN: "You have reached today's limit in %s, so this message was not run. The limit resets at %s; please send it again then.",
	}
	sayGuestCapped = i18n.Phrase{
		ZH: "ℹ️ %s 今天在 %s 的用量到了上限（`%s = %d`），%s 恢复。想放宽的话，在配置里调高这一项。",
		EN: "ℹ️ %s has reached today's limit in %s (`%s = %d`), until %s. To allow more, raise that in the config.",
	}
)

// reachedCap is a daily cap that a guest has reached.
type reachedCap struct {
	project string
	key     string // in the config
	limit   int
	// The day is from start to end.
	start, end time.Time
}

// findCap returns the cap that keeps a message from beginning a turn, or nil.
func findCap(st *store.Store, rules *access.Rules, m store.Message) (*reachedCap, error) {
	caller := rules.Caller(m.Conversation, m.Sender)
	name, _ := caller.FindProject(m.Plan.Project)
	p := rules.Project(name)
	if caller.Owner || m.Turn != 0 || m.Plan.Stopped || !hasCap(p) {
		return nil, nil
	}
	return capReachedBy(st, rules, m.Sender, p, 0)
}

// RefuseJobAtCap closes messages that would set a job off, if their sender is a guest
// who has reached a cap. A job that asks no agent is never refused.
func (d *Dispatcher) RefuseJobAtCap(rules *access.Rules, job *config.Job, batch []store.Message) (refused bool, err error) {
	sender := batch[len(batch)-1].Sender
	p := rules.Project(job.Project)
	if rules.IsOwner(sender) || !hasCap(p) || !slices.ContainsFunc(job.Steps, asksAgent) {
		return false, nil
	}
	openRuns, err := d.opts.Store.OpenRunsAskedBy(sender, p.Name)
	if err != nil {
		return false, err
	}
	reached, err := capReachedBy(d.opts.Store, rules, sender, p, openRuns)
	if reached == nil {
		return false, err
	}
	return true, d.refuseAtCap(rules, batch, reached)
}

func asksAgent(s config.Step) bool { return s.Kind == config.PromptStep || s.Kind == config.CheckStep }

// capReachedBy returns the cap that a guest has reached with today's turns and some that are to come, or nil.
func capReachedBy(st *store.Store, rules *access.Rules, sender chat.Conversation, p *config.Project, toCome int64) (*reachedCap, error) {
	now := time.Now().In(rules.Location)
	c := &reachedCap{project: p.Name, start: calendar.DayStart(now, 0), end: calendar.DayStart(now, 1)}
	switch spent, err := st.SpentBy(sender, p.Name, c.start, c.end); {
	case err != nil:
		return nil, err
	case p.GuestDailyTurns > 0 && spent.Turns+toCome >= int64(p.GuestDailyTurns):
		c.key, c.limit = "guest_daily_turns", p.GuestDailyTurns
	case p.GuestDailyTokens > 0 && spent.Tokens >= int64(p.GuestDailyTokens):
		c.key, c.limit = "guest_daily_tokens", p.GuestDailyTokens
	default:
		return nil, nil
	}
	return c, nil
}

func hasCap(p *config.Project) bool { return p != nil && p.GuestDailyTurns+p.GuestDailyTokens > 0 }

// refuseAtCap closes a batch without a turn. The owner hears once a day of each guest.
func (d *Dispatcher) refuseAtCap(rules *access.Rules, batch []store.Message, c *reachedCap) error {
	d.capReports.Lock()
	defer d.capReports.Unlock()
	last := batch[len(batch)-1]
	reportedAt, err := d.opts.Store.CapReportedAt(last.Sender, c.project)
	if err != nil {
		return err
	}
	resets := c.end.Format(i18n.TimeLayout)
	posts := []outbox.PreparedPost{d.opts.Outbox.Prepare(outbox.Post{
		To:        last.Conversation,
		Purpose:   chat.Answer,
		InReplyTo: last.ID,
		Text:      rules.Language.Say(sayCapReached, c.project, resets),
		Failure:   string(failure.UsageWindow),
	})}
	if owner, known := rules.OwnerChat(); known && !reportedAt.Equal(c.start) {
		text := rules.Language.Say(sayGuestCapped, rules.NameAndID(last.Sender), c.project, c.key, c.limit, resets)
		posts = append(posts, d.opts.Outbox.Prepare(outbox.Post{To: owner, Purpose: chat.Notice, Text: text, Rank: store.GoodNews}))
	}
	err = d.opts.Outbox.Commit(func(tx *store.Tx) error {
		for _, m := range batch {
			m.State = store.Done
			if err := tx.SetMessage(m); err != nil {
				return err
			}
		}
		return tx.SetCapReported(last.Sender, c.project, c.start)
	}, posts...)
	if err != nil {
		return err
	}
	for _, m := range batch {
		if len(m.Attachments) > 0 {
			d.opts.Downloader.Drop(m.Row)
		}
	}
	return nil
}
