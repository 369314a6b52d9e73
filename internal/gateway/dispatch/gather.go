package dispatch

import (
	"context"
	"errors"
	"slices"

	"wegate/internal/agent"
	"wegate/internal/chat"
	"wegate/internal/gateway/attachments"
	"wegate/internal/store"
	"wegate/internal/turn/scheduler"
)

// maxInterruptions is how often a turn may be cut off before the user is asked.
const maxInterruptions = 2

// Why a turn can end before any agent is asked.
var (
	errProjectGone = errors.New("the project has left the config, or the sender's reach")
	errNothingCame = errors.New("the message had only attachments, and none of them arrived")
)

// gather returns the user's words, with their files moved into the project. Its
// error says why the agent should not be asked.
func (d *Dispatcher) gather(t *chatTurn) ([]agent.Message, error) {
	var messages []agent.Message
	for _, m := range t.sources {
		messages = append(messages, agent.Message{Text: m.Plan.Words, SentAt: m.SentAt.In(t.rules.Location), Task: m.Plan.Task, Card: m.Card})
	}
	switch {
	case t.project == nil:
		return messages, errProjectGone
	case t.batch[0].Plan.Stopped:
		return messages, context.Canceled
	case t.record.Interruptions >= maxInterruptions:
		return messages, scheduler.ErrInterrupted
	}
	if id := t.last().Plan.Retries; id != 0 {
		retried, _ := d.opts.Store.Turn(id) // none if it is past the retention
		d.bringBackAttachments(retried)
	}
	anything := false
	var given []string // a late caption may share a turn with the media that it takes along
	for i, m := range t.sources {
		brought, err := d.mediaOf(t, m)
		if err != nil {
			return messages, err
		}
		messages[i].Files = slices.DeleteFunc(brought.files, func(path string) bool { return slices.Contains(given, path) })
		messages[i].Records = brought.records
		given = append(given, messages[i].Files...)
		t.transcribe(&messages[i])
		anything = anything || m.Plan.Words != "" || m.Plan.Quoted != "" || len(messages[i].Files)+len(brought.records) > 0
	}
	if !anything {
		return messages, errNothingCame
	}
	return messages, nil
}

// media is what messages bring besides words.
type media struct {
	files   []string
	records []*chat.Record
}

// mediaOf brings a message's own media into the project, those that it takes
// along, and those of the message that it quotes.
func (d *Dispatcher) mediaOf(t *chatTurn, m store.Message) (media, error) {
	earlier := m.Plan.TakesFilesOf
	if m.Plan.QuotedWithFiles != 0 && !slices.Contains(earlier, m.Plan.QuotedWithFiles) {
		earlier = append(slices.Clip(earlier), m.Plan.QuotedWithFiles)
	}
	if !m.HasMedia() && len(earlier) == 0 {
		return media{}, nil
	}
	if err := d.opts.Runner.CheckFolder(t.project); err != nil {
		return media{}, err // saving a file would create it
	}
	to := attachments.Destination{Vault: t.project.OpenVault(), Zone: t.rules.Location, Limit: t.rules.MaxAttachment, Guest: !t.caller.Owner}
	all, err := d.moveMedia(t, m, to)
	if err != nil {
		return media{}, err
	}
	for _, row := range earlier {
		brought, err := d.earlierMedia(t, row, slices.Contains(m.Plan.TakesFilesOf, row), to)
		if err != nil {
			return media{}, err
		}
		all.files = append(all.files, brought.files...)
		if !slices.ContainsFunc(t.sources, func(source store.Message) bool { return source.Row == row }) {
			all.records = append(all.records, brought.records...)
		}
	}
	return all, nil
}

// earlierMedia copies the media of an earlier message into the project. If they
// are taken along, and nothing needs them where they are, it moves them.
func (d *Dispatcher) earlierMedia(t *chatTurn, row int64, taken bool, to attachments.Destination) (media, error) {
	source, err := d.opts.Store.Message(row)
	taken = taken && !source.Plan.FollowsWords // they belong to the words before them too
	if err == nil && taken && source.Plan.Project != t.last().Plan.Project {
		d.opts.Scheduler.StopAndWait(row) // these words show that its turn is in the wrong project
		source, err = d.opts.Store.Message(row)
	}
	if errors.Is(err, store.ErrNotFound) {
		return media{}, nil // it is past the retention
	}
	if err != nil {
		return media{}, err
	}
	// A turn that is not over, or that wrote notes, may refer to the files.
	its, err := d.opts.Store.Turn(source.Turn)
	to.Copy = !taken || err != nil || source.State != store.Done || !its.Receipt.Empty()
	return d.moveMedia(t, source, to)
}

func (d *Dispatcher) moveMedia(t *chatTurn, m store.Message, to attachments.Destination) (media, error) {
	paths, problems, err := d.opts.Downloader.MoveInto(t.scheduled.Context(), m, to)
	if err != nil {
		return media{}, err
	}
	var moved media
	if m.Record != nil {
		record := m.Record.WithFiles(paths)
		record.ForwardedAt = m.SentAt.In(to.Zone)
		moved.records = []*chat.Record{record}
		// Its transcript shows what is missing, so only a problem with a remedy of its own is kept.
		problems = slices.DeleteFunc(problems, func(p attachments.Problem) bool { return !errors.Is(p.Err, attachments.ErrTooLarge) })
	}
	moved.files = slices.DeleteFunc(paths, func(path string) bool { return path == "" })
	for _, path := range moved.files {
		if !slices.Contains(m.Files, path) { // else an earlier turn brought it here
			t.attached = append(t.attached, path)
		}
	}
	t.problems = append(t.problems, problems...)
	return moved, nil
}
