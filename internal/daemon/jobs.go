package daemon

import (
	"context"
	"errors"
	"sync"

	"wegate/internal/channel/api"
	"wegate/internal/chat"
	"wegate/internal/daemon/control"
	"wegate/internal/gateway/dispatch"
	"wegate/internal/jobs"
	"wegate/internal/jobs/remind"
	"wegate/internal/store"
	"wegate/internal/turn/scheduler"
	"wegate/routing"
)

// The calls that commands make about jobs.
const (
	// RunRoute runs a job, and returns the run once it has ended.
	RunRoute control.Route[jobs.Order, store.RunView] = "run"
	// RetryRoute repeats a failed run, and returns the new run once it has ended.
	RetryRoute control.Route[int64, store.RunView] = "retry"
	// EmitRoute stores an event, and returns the ids of the runs that it queued.
	// It does not wait for them, so that a step may emit an event too.
	EmitRoute control.Route[Event, []int64] = "emit"
)

// Event is an event from a script.
type Event struct {
	Name    string `json:"name"`
	Payload string `json:"payload,omitempty"` // JSON
}

func (h *Daemon) assembleJobs(turns *scheduler.Scheduler, adviser dispatch.Adviser) {
	h.jobs = jobs.New(jobs.Parts{
		Rules:     h.Rules,
		Store:     h.store,
		Outbox:    h.outbox,
		Scheduler: turns,
		Changes:   h.changes,
		Secrets:   &h.secrets,
		Log:       h.log,
		Advise:    adviser.Advise,
		Ended:     h.metrics.Counters.RunEnded,
	})
	h.reminders = remind.New(remind.Options{Rules: h.Rules, Store: h.store, Outbox: h.outbox, Secrets: &h.secrets, Log: h.log, Serving: h.serving})
}

func (h *Daemon) addJobRoutes() {
	RunRoute.Handle(&h.control, h.runJob)
	RetryRoute.Handle(&h.control, h.retryRun)
	EmitRoute.Handle(&h.control, func(_ context.Context, e Event) ([]int64, error) {
		return h.jobs.Emit(chat.Conversation{Channel: routing.Terminal}, e.Name, e.Payload, "")
	})
}

func (h *Daemon) runJob(ctx context.Context, order jobs.Order) (store.RunView, error) {
	id, err := h.jobs.Start(order)
	if err != nil {
		return store.RunView{}, err
	}
	return h.awaitRun(ctx, id)
}

func (h *Daemon) retryRun(ctx context.Context, failed int64) (store.RunView, error) {
	id, err := h.jobs.Retry(failed)
	if err != nil {
		return store.RunView{}, err
	}
	return h.awaitRun(ctx, id)
}

func (h *Daemon) awaitRun(ctx context.Context, id int64) (store.RunView, error) {
	if err := h.jobs.Await(ctx, id); err != nil {
		return store.RunView{}, err
	}
	return h.store.ViewWholeRun(id, h.Rules().Location)
}

func (h *Daemon) emitFromAPI(_ context.Context, client chat.Conversation, event string, payload []byte, key string) error {
	switch _, err := h.jobs.Emit(client, event, string(payload), key); {
	case errors.Is(err, jobs.ErrNoListener):
		return api.ErrNoSuchEvent
	case errors.Is(err, jobs.ErrOutOfReach):
		return api.ErrForbidden
	default:
		return err
	}
}

// drain lets the turns and runs in progress finish until ctx ends. A command
// has already waited for its runs, unless the user has interrupted it.
func (h *Daemon) drain(ctx context.Context) {
	forRuns, cancel := context.WithCancel(ctx)
	defer cancel()
	if !h.serving {
		cancel()
	}
	var wg sync.WaitGroup
	wg.Go(func() { h.jobs.Close(forRuns) })
	h.gateway.Close(ctx)
	wg.Wait()
}
