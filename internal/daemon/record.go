package daemon

import (
	"context"
	"errors"
	"time"

	"wegate/internal/daemon/control"
	"wegate/internal/store"
)

// cutOffRoute returns the time before which the home's writer takes up no work.
const cutOffRoute control.Route[struct{}, time.Time] = "cut-off"

// cutOffPatience is how long a reader waits for a writer that does not answer.
const cutOffPatience = 2 * time.Second

// cutOff is zero in a gateway, which takes up all that an earlier process left.
func (h *Daemon) cutOff(context.Context, struct{}) (time.Time, error) {
	if h.serving {
		return time.Time{}, nil
	}
	return h.started, nil
}

// OpenRecord opens the store for reading. Its views tell the work that is under
// way from the work that a killed process left.
func OpenRecord(o Options) (*store.Store, error) {
	ctx, cancel := context.WithTimeout(context.Background(), cutOffPatience)
	defer cancel()
	asked := time.Now()
	cutOff, err := cutOffRoute.Call(ctx, Socket(o.Home), struct{}{})
	if errors.Is(err, control.ErrNoServer) { // after any other error a writer is there, so the store is believed
		cutOff = asked
	}
	st, err := store.OpenReadOnly(o.Home.Store())
	if err != nil {
		return nil, err
	}
	st.SetCutOff(cutOff)
	return st, nil
}
