package turn

import (
	"context"
	"slices"
	"time"

	"wegate/internal/agent"
	"wegate/internal/changes"
)

// receipt returns the files that the turn has changed. A turn that could not
// write has none, and neither has one whose caller watches the folder.
func (t *turn) receipt(ctx context.Context) changes.Receipt {
	if t.req.Watch != nil || !t.watch.Writing() {
		return changes.Receipt{}
	}
	time.Sleep(time.Until(t.evidence.settlesAt()))
	receipt, err := t.watch.Receipt(ctx)
	receipt.Partial = receipt.Partial || err != nil
	return t.power.Complete(receipt)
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
