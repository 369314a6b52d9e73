package redact

import (
	"io"
	"slices"
	"sync"
)

// Filter replaces known secrets in text. Its zero value knows none.
type Filter struct {
	mu    sync.RWMutex
	known []string // longest first, since one may be part of another
}

// Learn adds secrets. None is ever forgotten, since a replaced key may still work.
func (f *Filter) Learn(secrets ...string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, s := range secrets {
		if IsSecret(s) && !slices.Contains(f.known, s) {
			f.known = append(f.known, s)
		}
	}
	slices.SortStableFunc(f.known, func(a, b string) int { return len(b) - len(a) })
}

// Clean returns text without the known secrets.
func (f *Filter) Clean(text string) string {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return Remove(text, f.known...)
}

// CleanError is Clean for the text of another program's error. It also removes
// whatever is shaped like a key or an account id.
func (f *Filter) CleanError(text string) string { return Error(f.Clean(text)) }

// Writer returns a writer that cleans each write, which must be a whole line.
func (f *Filter) Writer(w io.Writer) io.Writer { return cleaner{f, w} }

type cleaner struct {
	filter *Filter
	to     io.Writer
}

func (c cleaner) Write(line []byte) (int, error) {
	if _, err := io.WriteString(c.to, c.filter.Clean(string(line))); err != nil {
		return 0, err
	}
	return len(line), nil
}
