package intake

import (
	"context"
	"maps"
	"sync"
	"time"

	"wegate/internal/gateway/commands"
)

// taskPatience is how long a conversation's later messages wait for a task, so
// that replies keep their order unless a folder is slow.
const taskPatience = time.Second

// tasks runs the slow parts of commands, each on a goroutine of its own.
type tasks struct {
	ctx    context.Context
	cancel context.CancelFunc

	mu      sync.Mutex
	running map[chan struct{}]bool // each is closed when its goroutine ends
	byRow   map[int64]*task        // until the message has been answered
}

// task is the Work of one message's command.
type task struct {
	done    chan struct{}
	outcome commands.Outcome
	err     error
}

func newTasks() *tasks {
	t := &tasks{running: map[chan struct{}]bool{}, byRow: map[int64]*task{}}
	t.ctx, t.cancel = context.WithCancel(context.Background())
	return t
}

// start does an outcome's Work, and that of the outcome which it returns. It
// returns when that has ended, or after taskPatience. ended is called at the end.
func (t *tasks) start(row int64, outcome commands.Outcome, ended func()) *task {
	started := &task{done: make(chan struct{}), outcome: outcome}
	t.mu.Lock()
	t.byRow[row] = started
	t.mu.Unlock()
	t.run(func() {
		for started.err == nil && started.outcome.Work != nil {
			started.err = catchPanic(func() (err error) {
				started.outcome, err = started.outcome.Work(t.ctx)
				return err
			})
		}
		close(started.done)
		ended()
	})
	return started
}

// run calls fn on its own goroutine. It returns when fn has, or after taskPatience.
func (t *tasks) run(fn func()) {
	done := make(chan struct{})
	t.mu.Lock()
	t.running[done] = true
	t.mu.Unlock()
	go func() {
		defer close(done)
		fn()
		t.mu.Lock()
		defer t.mu.Unlock()
		delete(t.running, done)
	}()
	select {
	case <-done:
	case <-time.After(taskPatience):
	}
}

func (t *tasks) find(row int64) *task {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.byRow[row]
}

func (t *tasks) forget(row int64) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.byRow, row)
}

// close cancels the tasks, and waits for them until ctx ends. One that is stuck
// on a folder which never answers cannot be stopped, and ends with the process.
func (t *tasks) close(ctx context.Context) {
	t.cancel()
	t.mu.Lock()
	running := maps.Clone(t.running)
	t.mu.Unlock()
	for done := range running {
		select {
		case <-done:
		case <-ctx.Done():
		}
	}
}

func (t *task) result() (outcome commands.Outcome, ready bool, err error) {
	select {
	case <-t.done:
		return t.outcome, true, t.err
	default:
		return commands.Outcome{}, false, nil
	}
}
