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
	"wegate/internal/turn/scheduler"
	"wegate/internal/util/keyqueue"
	"wegate/internal/util/redact"
)

// afterFault is how long work waits when the store has failed it.
const afterFault = 2 * time.Second

var errShutDown = cause.Temporary(cause.New(sayShutDown))

// Parts are what a Service works with. Its caller owns them.
type Parts struct {
	Rules     func() *access.Rules // those in force now
	Store     *store.Store
	Outbox    *outbox.Outbox
	Scheduler *scheduler.Scheduler
	Changes   *changes.Service
	Secrets   *redact.Filter
	Log       *slog.Logger

	// Advise tells the owner how to permit what was refused.
	Advise func(project, who string, refusal turn.Refusal)
	// Ended is told of each run that has ended. It must not wait.
	Ended func(store.Run)
}

// Service runs jobs.
type Service struct {
	rules   func() *access.Rules
	store   *store.Store
	changes *changes.Service
	secrets *redact.Filter
	log     *slog.Logger
	agents  agents
	onEnd   func(store.Run)

	projects *keyqueue.Tracked[string]
	notices  *notify.Sender
	alarm    *alarm.Alarm // for schedules
	digests  *alarm.Alarm
	inboxes  *inbox.Watcher

	ctx   context.Context // of the steps; it ends when a shutdown can wait no longer
	abort context.CancelCauseFunc
	// lastInherited is the last run that was stored before this process began.
	// Queued runs up to it do not start until Recover, which only a gateway calls.
	lastInherited atomic.Int64
	// lastRetried is the run that Retry last asked for. It starts even if it is inherited.
	lastRetried atomic.Int64

	// noticeState is held from reading a job's state under notify_every to storing it.
	noticeState sync.Mutex

	mu    sync.Mutex
	ended chan struct{} // closed and replaced whenever a run ends
}

// New returns a service. Call Open before asking anything of it.
func New(parts Parts) *Service {
	s := &Service{
		rules:   parts.Rules,
		store:   parts.Store,
		changes: parts.Changes,
		secrets: parts.Secrets,
		log:     parts.Log,
		agents:  agents{scheduler: parts.Scheduler, advise: parts.Advise},
		onEnd:   parts.Ended,
		alarm:   alarm.New(time.Now),
		digests: alarm.New(time.Now),
		ended:   make(chan struct{}),
	}
	s.ctx, s.abort = context.WithCancelCause(context.Background())
	s.projects = keyqueue.NewTracked(s.work)
	s.notices = notify.New(notify.Options{Rules: s.rules, Store: s.store, Outbox: parts.Outbox, Secrets: s.secrets, Log: s.log})
	s.inboxes = inbox.New(inbox.Options{
		Boxes: func() []inbox.Box { return inboxesOf(s.rules().Config) },
		Check: s.changes.Check,
		Taken: s.store.FileTaken,
		Take:  s.takeFile,
		Log:   s.log,
	})
	return s
}

// Open lets the service run what it is asked to. Runs that an earlier process
// left queued wait for Recover.
func (s *Service) Open() error {
	if err := s.store.Write(func(tx *store.Tx) error { return tx.InterruptJobTurns(time.Now()) }); err != nil {
		return err
	}
	open, err := s.store.OpenRuns()
	if len(open) > 0 {
		s.lastInherited.Store(open[len(open)-1].ID)
	}
	return err
}

// Recover continues what the last process left: runs that were cut off or never
// begun, files that are still in their inbox, and notices that are pending.
func (s *Service) Recover() error {
	s.lastInherited.Store(0)
	untidy, err := s.store.UntidyRuns()
	if err != nil {
		return err
	}
	for _, r := range untidy {
		s.moveOutOfInbox(r)
	}
	open, err := s.store.OpenRuns()
	if err != nil {
		return err
	}
	for _, r := range open {
		s.projects.Wake(r.Project)
	}
	for _, job := range s.rules().Jobs {
		s.projects.Wake(job.Project) // a rollback may be owed
	}
	return s.notices.Resume()
}

// Serve follows the schedules, the inboxes and the digests until ctx ends.
func (s *Service) Serve(ctx context.Context) {
	var wg sync.WaitGroup
	wg.Go(func() { s.inboxes.Run(ctx) })
	wg.Go(func() { s.digests.Run(ctx, s.sendDueDigests) })
	s.alarm.Run(ctx, s.queueDue)
	wg.Wait()
}

// Reconfigure makes Serve follow the rules that are now in force.
func (s *Service) Reconfigure() {
	s.alarm.Kick()
	s.digests.Kick()
	s.inboxes.Kick()
}

// Settle waits for every run that has been asked for, for those that come after
// them, and for a first try of their notices. It stops waiting when ctx ends.
func (s *Service) Settle(ctx context.Context) {
	s.projects.Settle(ctx)
	s.notices.Settle(ctx)
}

// Close begins no more runs, and lets those in progress finish until ctx ends.
// The rest fail, and are rolled back and reported. Queued runs stay stored.
func (s *Service) Close(ctx context.Context) {
	defer context.AfterFunc(ctx, func() { s.abort(errShutDown) })()
	s.projects.Stop()
	const forNotices = 3 * time.Second
	notices, cancel := context.WithTimeout(context.Background(), forNotices)
	defer cancel()
	s.notices.Settle(notices)
	s.notices.Close()
	s.abort(errShutDown)
}

// Await returns once a run has ended and its notices have been tried, for which
// it waits ten seconds at most.
func (s *Service) Await(ctx context.Context, id int64) error {
	for {
		s.mu.Lock()
		ended := s.ended
		s.mu.Unlock()
		r, err := s.store.Run(id)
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
