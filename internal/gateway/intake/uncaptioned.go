package intake

import (
	"errors"
	"slices"
	"time"

	"wegate/internal/gateway/commands"
	"wegate/internal/store"
)

// atOnce is how soon media must follow words to belong to them. It leaves time
// to open the album, pick a photo and upload it.
const atOnce = 20 * time.Second

// incomingMedia returns the last of a sender's media, with the others attached.
func (in *Intake) incomingMedia(media []store.Message) *incoming {
	m := in.incoming(media[len(media)-1])
	m.media = media[:len(media)-1]
	return m
}

// joinWaitingMedia ends the wait of media that can join the words before them.
func (in *Intake) joinWaitingMedia(waiting *captions) error {
	for _, media := range slices.Clone(waiting.groups) {
		joined, err := in.joinWords(in.incomingMedia(media))
		if err != nil {
			return err
		}
		if joined {
			waiting.claim(media[0].Sender)
		}
	}
	return nil
}

// queueUncaptioned queues media for which no caption came. Those that followed
// a /note at once go to the same note.
func (in *Intake) queueUncaptioned(m *incoming) error {
	if joined, err := in.joinWords(m); joined || err != nil {
		return err
	}
	before, err := in.lastAnswered(m)
	if err != nil {
		return err
	}
	if before.Plan.Capture && m.follows(before) {
		return in.apply(m, commands.Outcome{Turn: &commands.Turn{Plan: followingPlan(before)}})
	}
	return in.apply(m, asTurn(m))
}

// followingPlan returns the plan of media that belong to the words before them.
func followingPlan(words store.Message) store.Plan {
	plan := words.Plan.ForMedia()
	plan.FollowsWords = true
	return plan
}

// lastAnswered returns the last message of the conversation's last turn, if there is one.
func (in *Intake) lastAnswered(m *incoming) (store.Message, error) {
	turns, err := in.opts.Store.Turns(store.TurnFilter{Conversation: m.Conversation, Limit: 1, SkipCalls: true})
	if err != nil || len(turns) == 0 || len(turns[0].Messages) == 0 {
		return store.Message{}, err
	}
	last, err := in.opts.Store.Message(slices.Max(turns[0].Messages))
	if errors.Is(err, store.ErrNotFound) {
		return store.Message{}, nil
	}
	return last, err
}

// follows reports whether the first of m's media came at once after an earlier
// message of the same sender, whose project is still in reach. A forwarded card
// is not words that media could belong to.
func (m *incoming) follows(earlier store.Message) bool {
	first := m.withMedia()[0]
	_, reachable := m.caller.FindProject(earlier.Plan.Project)
	if !reachable || earlier.Card != nil {
		return false
	}
	return earlier.Sender == m.Sender && earlier.Row < first.Row && first.SentAt.Sub(earlier.SentAt) <= atOnce
}

// joinWords adds media to the turn of the words that they followed at once,
// unless that has acted or ended. A turn in progress begins again, so that plain
// text never has to wait for a photo that may come.
func (in *Intake) joinWords(m *incoming) (joined bool, err error) {
	queued, err := in.opts.Store.OpenMessages(m.Conversation, store.Queued)
	if err != nil || len(queued) == 0 {
		return false, err
	}
	words := queued[len(queued)-1]
	takesMedia := words.Plan.Words != "" && !words.Plan.Stopped || words.Plan.FollowsWords
	if !takesMedia || !m.follows(words) || in.opts.Scheduler.HasActed(words.Row) {
		return false, nil
	}
	state, err := in.opts.Store.RouteState(m.Conversation)
	if err != nil {
		return false, err
	}
	plan := followingPlan(words)
	media := m.withMedia()
	for i := range media {
		media[i].State = store.Queued
		media[i].Plan = plan
		state.UncaptionedMedia = append(state.UncaptionedMedia, media[i].Row) // a caption may still follow
	}
	err = in.opts.Store.Write(func(tx *store.Tx) error {
		for _, each := range media {
			if err := tx.SetMessage(each); err != nil {
				return err
			}
		}
		return tx.SetRouteState(m.Conversation, state)
	})
	if err != nil {
		return false, err
	}
	in.opts.Scheduler.Restart(words.Row, m.Row)
	in.opts.Dispatcher.Wake(m.Conversation, plan)
	return true, nil
}
