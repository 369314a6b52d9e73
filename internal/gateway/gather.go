package gateway

import (
	"context"
	"slices"

	"wegate/internal/agent"
	"wegate/internal/gateway/attachments"
	"wegate/internal/store"
	"wegate/internal/turn"
)

// gather returns the user's words with their files landed in the project. Its
// error says why the agent should not be asked.
func (x *exchange) gather(ctx context.Context) (messages []agent.Message, err error) {
	for _, m := range x.sources {
		messages = append(messages, agent.Message{Text: m.Plan.Words, SentAt: m.SentAt.In(x.rules.Location)})
	}
	switch {
	case x.project == nil:
		return messages, errGone
	case x.batch[0].Plan.Stopped:
		return messages, context.Canceled
	case x.record.Interruptions >= maxInterruptions:
		return messages, errInterrupted
	}
	anything := false
	for i, m := range x.sources {
		if messages[i].Files, err = x.land(ctx, m); err != nil {
			return messages, err
		}
		anything = anything || m.Plan.Words != "" || m.Plan.Quoted != "" || len(messages[i].Files) > 0
	}
	if !anything {
		return messages, errNothingCame
	}
	return messages, nil
}

// land brings a message's own files into the project, those that it takes
// along, and those of the message that it quotes.
func (x *exchange) land(ctx context.Context, m store.Message) (files []string, err error) {
	earlier := m.Plan.TakesFilesOf
	if m.Plan.QuotedWithFiles != 0 && !slices.Contains(earlier, m.Plan.QuotedWithFiles) {
		earlier = append(slices.Clip(earlier), m.Plan.QuotedWithFiles)
	}
	if len(m.Attachments)+len(earlier) == 0 {
		return nil, nil
	}
	if err := turn.CheckFolder(x.project); err != nil {
		return nil, err // landing would create it
	}
	to := attachments.Destination{Dir: x.project.Dir, Zone: x.rules.Location, Limit: x.rules.MaxAttachment, Guest: !x.who.Owner}
	if files, err = x.landOne(ctx, m, to); err != nil {
		return nil, err
	}
	for _, row := range earlier {
		taken := slices.Contains(m.Plan.TakesFilesOf, row)
		if taken { // these words say that its own turn is in the wrong project
			x.running.stopTurnOn(row, x.project.Name)
		}
		source, err := x.Store.Message(row)
		if err != nil {
			continue // it is past the retention
		}
		// A turn that is not over, or that wrote notes, may refer to the files.
		t, err := x.Store.Turn(source.Turn)
		to.Copy = !taken || err != nil || source.State != store.Done || !t.Receipt.Empty()
		brought, err := x.landOne(ctx, source, to)
		if err != nil {
			return nil, err
		}
		files = append(files, brought...)
	}
	return files, nil
}

func (x *exchange) landOne(ctx context.Context, m store.Message, to attachments.Destination) ([]string, error) {
	files, problems, err := x.Dock.MoveInto(ctx, m, to)
	x.problems = append(x.problems, problems...)
	return files, err
}
