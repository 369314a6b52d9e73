// Package fswatch tells that something has changed among the watched paths.
package fswatch

import (
	"sync"

	"github.com/fsnotify/fsnotify"
)

// Watcher reads fsnotify's events on a goroutine of its own. On Windows, Add and
// Remove wait while events lie unread, so their caller cannot be the reader.
type Watcher struct {
	notifier *fsnotify.Watcher
	changed  chan struct{}
	reader   sync.WaitGroup
}

// New returns a watcher of no path. matters picks the paths whose changes are told.
func New(matters func(path string) bool) (*Watcher, error) {
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return nil, err
	}
	w := &Watcher{notifier: notifier, changed: make(chan struct{}, 1)}
	w.reader.Go(func() { w.read(matters) })
	return w, nil
}

// Changed receives once for any number of changes.
func (w *Watcher) Changed() <-chan struct{} { return w.changed }

// Add watches a file, or the entries of a folder.
func (w *Watcher) Add(path string) error { return w.notifier.Add(path) }

// Remove ends the watch of a path, unless that has ended with the path itself.
func (w *Watcher) Remove(path string) { _ = w.notifier.Remove(path) }

// Paths lists what is watched.
func (w *Watcher) Paths() []string { return w.notifier.WatchList() }

// Close ends every watch.
func (w *Watcher) Close() {
	_ = w.notifier.Close()
	w.reader.Wait()
}

// read returns once the notifier is closed.
func (w *Watcher) read(matters func(path string) bool) {
	for {
		select {
		case event, open := <-w.notifier.Events:
			if !open {
				return
			}
			if matters(event.Name) {
				w.tell()
			}
		case _, open := <-w.notifier.Errors:
			if !open {
				return
			}
			w.tell() // any error means lost events
		}
	}
}

func (w *Watcher) tell() {
	select {
	case w.changed <- struct{}{}:
	default:
	}
}
