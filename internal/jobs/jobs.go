// Package jobs runs steps in a project on a schedule or an event, all or nothing:
//
//	trigger → queued run → steps and gates → report, or rollback → notices
//
// A trigger is stored as a queued run before it is acknowledged, and each
// project's lane takes its runs from the store in order, so after a crash the
// same code simply goes on.
package jobs

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"wegate/internal/access"
	"wegate/internal/changes"
	"wegate/internal/jobs/alarm"
	"wegate/internal/jobs/cause"
	"wegate/internal/jobs/inbox"
	"wegate/internal/jobs/notify"
	"wegate/internal/outbox"
	"wegate/internal/store"
	"wegate/internal/turn"
	"wegate/internal/util/keyqueue"
	"wegate/internal/util/redact"
)

// afterFault is how long work waits when the store has failed it.
const afterFault = 2 * time.Second

// Parts are what a Service works with. Its caller owns them.
type Parts struct {
	Rules   func() *access.Rules // those in force now
	Store   *store.Store
	Outbox  *outbox.Outbox
	Runner  *turn.Runner
	Changes *changes.Service
	Secrets *redact.Filter
	Log     *slog.Logger

	// Seat waits for a place among max_turns. The caller leaves it, also after an error.
	Seat func(context.Context) (leave func(), err error)
	// Advise tells the owner how to permit what was refused.
	Advise func(project, who string, refusal turn.Refusal)
}

// Service runs jobs.
type Service struct {
	Parts
	projects *keyqueue.Tracked[string]
	notices  *notify.Sender
	alarm    *alarm.Alarm
	inboxes  *inbox.Watcher

	ctx   context.Context // of the steps; it ends when a shutdown can wait no longer
	abort context.CancelCauseFunc
	// leftOver is the last run that was stored before this process began. Until
	// Recover, those that are still queued are left for the gateway.
	leftOver atomic.Int64

	mu    sync.Mutex
	ended chan struct{} // closed and replaced whenever a run ends
}

// New returns a service. Call Open before asking anything of it.
func New(parts Parts) *Service {
	s := &Service{Parts: parts, alarm: alarm.New(time.Now), ended: make(chan struct{})}
	s.ctx, s.abort = context.WithCancelCause(context.Background())
	s.projects = keyqueue.NewTracked(s.work)
	s.notices = notify.New(notify.Options{Rules: s.Rules, Store: s.Store, Outbox: s.Outbox, Secrets: s.Secrets, Log: s.Log})
	s.inboxes = inbox.New(inbox.Options{Boxes: s.boxes, Taken: s.Store.FileTaken, Take: s.takeFile, Log: s.Log})
	return s
}

// Open makes the service ready to run what it is asked to, and nothing by itself.
func (s *Service) Open() error {
	open, err := s.Store.OpenRuns()
	if len(open) > 0 {
		s.leftOver.Store(open[len(open)-1].ID)
	}
	return err
}

// Recover takes up what the last process left: runs that were cut off or never
// begun, files that were not put away, and notices that were not seen through.
func (s *Service) Recover() error {
	s.leftOver.Store(0)
	untidy, untidyErr := s.Store.UntidyRuns()
	for _, r := range untidy {
		s.putAway(r)
	}
	open, err := s.Store.OpenRuns()
	for _, r := range open {
		s.projects.Wake(r.Project)
	}
	return errors.Join(untidyErr, err, s.notices.Resume())
}

// Serve follows the schedules and the inboxes until ctx ends.
func (s *Service) Serve(ctx context.Context) {
	var wg sync.WaitGroup
	wg.Go(func() { s.inboxes.Run(ctx) })
	s.alarm.Run(ctx, s.queueDue)
	wg.Wait()
}

// Reconfigure makes Serve follow the rules that are now in force.
func (s *Service) Reconfigure() {
	s.alarm.Kick()
	s.inboxes.Kick()
}

// Settle waits, or until ctx ends, for every run that has been asked for and
// those that come after them, and for a first try of their notices.
func (s *Service) Settle(ctx context.Context) {
	s.projects.Settle(ctx)
	s.notices.Settle(ctx)
}

// Close begins no more runs, and lets those in progress finish until ctx ends.
// The rest fail, and are rolled back and reported. Queued runs stay stored.
func (s *Service) Close(ctx context.Context) {
	defer context.AfterFunc(ctx, func() { s.abort(cause.New(sayShutDown)) })()
	s.projects.Stop()
	const forNotices = 3 * time.Second
	notices, cancel := context.WithTimeout(context.Background(), forNotices)
	defer cancel()
	s.notices.Settle(notices)
	s.notices.Close()
	s.abort(cause.New(sayShutDown))
}

// Await returns once a run has ended and, within reason, its notices have been tried.
func (s *Service) Await(ctx context.Context, id int64) error {
	for {
		s.mu.Lock()
		ended := s.ended
		s.mu.Unlock()
		r, err := s.Store.Run(id)
		if err != nil {
			return err
		}
		if r.Ended() {
			const forNotices = 10 * time.Second
			ctx, cancel := context.WithTimeout(ctx, forNotices)
			defer cancel()
			s.notices.Settle(ctx)
			return nil
		}
		select {
		case <-ended:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *Service) announceEnd() {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.ended)
	s.ended = make(chan struct{})
}

// work is the work of a project's lane.
func (s *Service) work(project string) time.Duration {
	for !s.projects.Stopping() {
		r, found, err := s.next(project)
		if err == nil && !found {
			return 0
		}
		if err == nil {
			err = s.newRun(r).execute()
		}
		if err != nil {
			s.Log.Error("runs wait, because the store has failed", "project", project, "error", err)
			return afterFault
		}
	}
	return 0
}

// next returns the run that a project must see to first: one that was cut off,
// so that no other builds on what it left, and then the oldest that is queued.
func (s *Service) next(project string) (r store.Run, found bool, err error) {
	open, err := s.Store.OpenRuns()
	var queued int64
	for _, o := range open {
		switch {
		case o.Project != project:
		case o.Status == store.RunRunning:
			if r, err = s.Store.Run(o.ID); err != nil || !s.awaitsFolder(r) {
				return r, true, err
			}
		case queued == 0 && o.ID > s.leftOver.Load():
			queued = o.ID
		}
	}
	if queued == 0 {
		return r, false, err
	}
	r, err = s.Store.Run(queued)
	return r, true, err
}

// awaitsFolder reports whether a run cannot be rolled back until its folder is
// back, as on a drive that is not mounted. No other run can work there either.
func (s *Service) awaitsFolder(r store.Run) bool {
	p := s.Rules().Project(r.Project)
	return p != nil && p.Dir == r.Dir && turn.CheckFolder(p) != nil
}
