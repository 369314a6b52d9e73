package dispatch

import (
	"context"
	"errors"
	"slices"

	"wegate/internal/agent"
	"wegate/internal/gateway/attachments"
	"wegate/internal/store"
	"wegate/internal/turn"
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
		messages = append(messages, agent.Message{Text: m.Plan.Words, SentAt: m.SentAt.In(t.rules.Location), Task: m.Plan.Task})
	}
	switch {
	case t.project == nil:
		return messages, errProjectGone
	case t.batch[0].Plan.Stopped:
		return messages, context.Canceled
	case t.record.Interruptions >= maxInterruptions:
		return messages, scheduler.ErrInterrupted
	}
	anything := false
	var given []string // a late caption may share a turn with the media that it takes along
	for i, m := range t.sources {
		files, err := d.filesOf(t, m)
		if err != nil {
			return messages, err
		}
		messages[i].Files = slices.DeleteFunc(files, func(path string) bool { return slices.Contains(given, path) })
		given = append(given, messages[i].Files...)
		anything = anything || m.Plan.Words != "" || m.Plan.Quoted != "" || len(files) > 0
	}
	if !anything {
		return messages, errNothingCame
	}
	return messages, nil
}

// filesOf brings a message's own files into the project, those that it takes
// along, and those of the message that it quotes.
func (d *Dispatcher) filesOf(t *chatTurn, m store.Message) ([]string, error) {
	earlier := m.Plan.TakesFilesOf
	if m.Plan.QuotedWithFiles != 0 && !slices.Contains(earlier, m.Plan.QuotedWithFiles) {
		earlier = append(slices.Clip(earlier), m.Plan.QuotedWithFiles)
	}
	if len(m.Attachments)+len(earlier) == 0 {
		return nil, nil
	}
	if err := turn.CheckFolder(t.project); err != nil {
		return nil, err // saving a file would create it
	}
	to := attachments.Destination{Vault: t.project.OpenVault(), Zone: t.rules.Location, Limit: t.rules.MaxAttachment, Guest: !t.caller.Owner}
	files, err := d.moveFiles(t, m, to)
	if err != nil {
		return nil, err
	}
	for _, row := range earlier {
		brought, err := d.earlierFiles(t, row, slices.Contains(m.Plan.TakesFilesOf, row), to)
		if err != nil {
			return nil, err
		}
		files = append(files, brought...)
	}
	return files, nil
}

// earlierFiles copies the files of an earlier message into the project. If they
// are taken along, and nothing needs them where they are, it moves them.
func (d *Dispatcher) earlierFiles(t *chatTurn, row int64, taken bool, to attachments.Destination) ([]string, error) {
	source, err := d.opts.Store.Message(row)
	taken = taken && !source.Plan.FollowsWords // they belong to the words before them too
	if err == nil && taken && source.Plan.Project != t.last().Plan.Project {
		d.opts.Scheduler.StopAndWait(row) // these words show that its turn is in the wrong project
		source, err = d.opts.Store.Message(row)
	}
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil // it is past the retention
	}
	if err != nil {
		return nil, err
	}
	// A turn that is not over, or that wrote notes, may refer to the files.
	its, err := d.opts.Store.Turn(source.Turn)
	to.Copy = !taken || err != nil || source.State != store.Done || !its.Receipt.Empty()
	return d.moveFiles(t, source, to)
}

func (d *Dispatcher) moveFiles(t *chatTurn, m store.Message, to attachments.Destination) ([]string, error) {
	files, problems, err := d.opts.Downloader.MoveInto(t.scheduled.Context(), m, to)
	t.problems = append(t.problems, problems...)
	return files, err
}
