package daemon

import (
	"context"

	"wegate/internal/chat"
	"wegate/internal/daemon/control"
	"wegate/internal/gateway/admission"
	"wegate/internal/store"
)

// The calls that commands make about people.
const (
	AllowRoute control.Route[admission.Grant, admission.Decision] = "allow"
	// RevokeRoute takes a name or an id.
	RevokeRoute control.Route[string, admission.Decision] = "revoke"
	EraseRoute  control.Route[EraseRequest, Erasure]      = "erase"
)

func (h *Daemon) assembleAdmission() {
	h.admission = admission.New(admission.Options{
		Rules:  h.Rules,
		Env:    h.Env,
		Store:  h.store,
		Outbox: h.outbox,
		Apply:  h.applyConfig,
		Stop:   h.stopTurnsOf,
	})
	AllowRoute.Handle(&h.control, func(_ context.Context, g admission.Grant) (admission.Decision, error) { return h.admission.Allow(g) })
	RevokeRoute.Handle(&h.control, func(_ context.Context, who string) (admission.Decision, error) { return h.admission.Revoke(who) })
	EraseRoute.Handle(&h.control, h.erase)
}

// stopTurnsOf stops the turns of a sender or a group: those in progress, which it
// waits for, and those that are queued.
func (h *Daemon) stopTurnsOf(c chat.Conversation) error {
	var queued []store.Message
	err := h.store.Write(func(tx *store.Tx) (err error) {
		if queued, err = tx.QueuedFrom(c); err != nil {
			return err
		}
		for _, m := range queued {
			if err := tx.StopMessage(m.Row); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	h.scheduler.Stop(queued)
	for _, m := range queued {
		h.scheduler.StopAndWait(m.Row)
	}
	return nil
}
