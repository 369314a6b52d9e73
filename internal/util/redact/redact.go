// Package redact keeps wegate's own secrets out of logs, chats and records.
package redact

import (
	"io"
	"slices"
	"strings"
	"sync/atomic"
)

// shortest is the length below which a value is too likely to occur by chance.
const shortest = 8

// Filter replaces known secrets in text. Its zero value knows none.
type Filter struct{ known atomic.Pointer[[]string] }

// Learn adds secrets. None is ever forgotten, since a replaced key may still work.
func (f *Filter) Learn(secrets ...string) {
	for {
		old := f.known.Load()
		var all []string
		if old != nil {
			all = append(all, *old...)
		}
		for _, s := range secrets {
			if len(s) >= shortest && !slices.Contains(all, s) {
				all = append(all, s)
			}
		}
		if f.known.CompareAndSwap(old, &all) {
			return
		}
	}
}

// Clean returns text without the secrets.
func (f *Filter) Clean(text string) string {
	if known := f.known.Load(); known != nil {
		for _, s := range *known {
			text = strings.ReplaceAll(text, s, "[redacted]")
		}
	}
	return text
}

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
