package turn

import (
	"context"
	"slices"
	"strconv"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/permission"
	"wegate/internal/changes"
)

// power tells the turn's Watch which files grant power, and whether an attempt
// that was cut off may have written one.
func (req Request) power() changes.Power {
	p := changes.Power{Files: func() permission.PowerFiles { return req.Config.PowerFiles(req.Project) }}
	number := req.Session.Turn
	mayWrite := req.Level != agent.ReadOnly || len(req.Project.AllowCommands) > 0
	if prior := req.PriorAttempt; prior != nil && prior.CutOffTurn != 0 && mayWrite {
		number = prior.CutOffTurn
		p.CutOff = prior.StartedAt
	}
	p.Key = "turn-" + strconv.FormatInt(number, 10)
	return p
}

// endWatch keeps what a turn that was cut short needs if it is resumed.
func endWatch(ctx context.Context, w *changes.Watch) {
	if ctx.Err() != nil {
		w.Release()
	} else {
		w.Discard()
	}
}

// receipt returns the files that the turn has changed. A turn that could not
// write has none, and neither has one whose caller watches the folder.
func (t *turn) receipt(ctx context.Context) changes.Receipt {
	if t.req.Watch != nil || !t.watch.Writing() {
		return changes.Receipt{}
	}
	time.Sleep(time.Until(t.evidence.settlesAt()))
	receipt, err := t.watch.Receipt(ctx)
	receipt.Partial = receipt.Partial || err != nil
	return receipt
}

// nothingChanged reports whether it is certain that the turn has changed no file.
func (t *turn) nothingChanged(ctx context.Context) bool {
	if t.req.Watch != nil || t.watch.SawChanges(ctx) {
		return false
	}
	receipt := t.receipt(ctx)
	return receipt.Empty() && !receipt.Partial
}

// changed reports whether the turn has changed files so far. It may be called
// while the agent works.
func (t *turn) changed(ctx context.Context) bool { return !t.receipt(ctx).Empty() }

// acted reports whether the turn may have had effects that must not be repeated.
func (t *turn) acted() bool {
	return slices.ContainsFunc(t.result.Calls, agent.ToolCall.MayHaveActed) || t.evidence.wroteUnseen
}
