package turn

import (
	"context"
	"slices"

	"wegate/internal/agent"
	"wegate/internal/changes"
	"wegate/internal/turn/tools"
)

// receipt returns the files that the turn has changed. Where no call can have
// written, a change on disk is the user's own.
func (t *turn) receipt(ctx context.Context) changes.Receipt {
	if t.watch == nil || !t.result.Unobserved && !slices.ContainsFunc(t.result.Calls, mayHaveWritten) {
		return changes.Receipt{}
	}
	receipt, err := t.watch.Receipt(ctx)
	receipt.Partial = receipt.Partial || err != nil
	return receipt
}

func mayHaveWritten(c agent.ToolCall) bool {
	if tool, own := tools.Find(c); own {
		return tool.Writes
	}
	return c.Status != agent.Denied && c.Kind != agent.Read
}

// nothingChanged reports whether it is certain that the turn has changed no file.
func (t *turn) nothingChanged(ctx context.Context) bool {
	receipt := t.receipt(ctx)
	return t.watch != nil && receipt.Empty() && !receipt.Partial
}

// changed reports whether files in the project have changed so far. It may be
// called while the agent works.
func (t *turn) changed(ctx context.Context) bool {
	if t.watch == nil {
		return false
	}
	receipt, _ := t.watch.Receipt(ctx) // empty if it could not look
	return !receipt.Empty()
}

// acted reports whether the turn may have had effects that must not be repeated.
func (t *turn) acted(ctx context.Context) bool {
	return slices.ContainsFunc(t.result.Calls, agent.ToolCall.MayHaveActed) || t.result.Unobserved && t.changed(ctx)
}
