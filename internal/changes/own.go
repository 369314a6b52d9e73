package changes

import (
	"context"
	"crypto/rand"
)

type watchKey struct{}

// WithWatch returns a context in which [Writing] reports to w.
func WithWatch(ctx context.Context, w *Watch) context.Context {
	return context.WithValue(ctx, watchKey{}, w)
}

// Write is one piece of writing that wegate itself does inside a turn.
type Write struct {
	ctx   context.Context
	watch *Watch // nil outside a turn
	id    string
}

// Writing puts files that wegate writes on the receipt of ctx's turn, so that
// /undo takes them back. Outside a turn it does nothing. Name first the files
// that may exist already, and afterwards those that got a fresh name:
//
//	write := changes.Writing(ctx, note)
//	defer write.Done()
//	...
//	write.Created(picture)
func Writing(ctx context.Context, paths ...string) Write {
	w, _ := ctx.Value(watchKey{}).(*Watch)
	write := Write{ctx: context.WithoutCancel(ctx), watch: w, id: rand.Text()}
	if w != nil {
		w.Start(write.ctx, Call{ID: write.id, Paths: paths})
	}
	return write
}

// Created names files that the write has made, and that did not exist before.
func (write Write) Created(paths ...string) {
	if write.watch != nil {
		write.watch.created(write.ctx, &span{}, paths)
	}
}

// Done ends the write.
func (write Write) Done() {
	if write.watch != nil {
		write.watch.End(write.ctx, write.id, true)
	}
}

// Template says that a file, if ctx's turn creates it, begins as this text. Once
// the user has written in the file, an undo leaves the text in place.
func Template(ctx context.Context, path, text string) {
	w, _ := ctx.Value(watchKey{}).(*Watch)
	if w == nil {
		return
	}
	w.update(ctx, func() error {
		id, err := w.svc.keepText(text)
		if rel, outside := w.folder.relative(path); err == nil && outside == nil {
			w.templates[rel] = id
		}
		return nil // without it, an undo takes out the template too
	})
}

// Attached names the files that came with the turn's messages. They are undone
// with its other changes, and are no reason for a receipt by themselves.
func (w *Watch) Attached(ctx context.Context, paths ...string) {
	w.created(ctx, &span{attachments: true}, paths)
}

func (w *Watch) created(ctx context.Context, s *span, paths []string) {
	if len(paths) == 0 {
		return
	}
	w.update(ctx, func() error {
		for _, name := range paths {
			w.name(s, name)
		}
		for _, path := range s.paths {
			delete(w.history, path)
			w.setNamed(path, entry{state: ignored})
		}
		found, err := w.look(ctx, false)
		for _, st := range found {
			if s.names(st.onDisk()) {
				st.by = []*span{s}
			}
		}
		return err
	})
}
