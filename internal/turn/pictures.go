package turn

import (
	"context"
	"errors"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/agent/stdio"
	"wegate/internal/turn/check"
)

const noPicturesNote = "Your model cannot look at pictures. Do not open the attached ones, and do not guess what they show."

func hasPictures(req Request) bool {
	return len(stdio.Pictures(agent.Prompt{Messages: req.Messages})) > 0
}

// mayBeOverPictures reports whether a program's request might pass without pictures.
// Providers word that refusal in every possible way.
func mayBeOverPictures(req Request, err error) bool {
	e, refused := errors.AsType[*failure.Error](err)
	if !refused || e.Class != failure.Other && e.Class != failure.Overloaded {
		return false
	}
	detail := strings.ToLower(e.Detail)
	named := slices.ContainsFunc([]string{"image", "vision", "multimodal", "图片", "图像"}, func(word string) bool { return strings.Contains(detail, word) })
	return named || e.Class == failure.Other && hasPictures(req)
}

// askPastPictures asks, and gets past a model's refusal of a picture: first without the
// pictures, and then in a new session, since most programs keep a refused picture in
// their history and would fail every later turn.
func (t *turn) askPastPictures(ctx context.Context, b brief, checks check.List, objected *objection) (answer, error) {
	said, err := t.askWithRetries(ctx, b, checks, objected)
	states := t.result.ResumeStates
	before := states[b.Name]
	withoutPictures := before
	withoutPictures.NoPictures = true
	for _, state := range []agent.ResumeState{withoutPictures, {Model: before.Model, NoPictures: true}} {
		if !b.KeepsHistory() || !mayBeOverPictures(t.req, err) || t.acted() || ctx.Err() != nil {
			break
		}
		states[b.Name] = state
		said, err = t.askWithRetries(ctx, b, checks, objected)
		if err != nil {
			states[b.Name] = before
			continue
		}
		t.result.PicturesRefused = true
		t.result.LeftPictureBehind = state.Resume == ""
	}
	return said, err
}
