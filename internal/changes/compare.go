package changes

import (
	"strings"
	"time"
	"unicode/utf8"
)

// comparison collects the differences between two trees.
type comparison struct {
	files, dirs []Change
	times       map[string]time.Time // when each change happened, by the disk's clock
	since       time.Time            // when the earlier tree was taken
	listChanged time.Time            // of the innermost folder that still exists
}

// folders compares two states of a folder; nil is one that does not exist.
func (c *comparison) folders(dir string, before, after *node) {
	if before == after || before != nil && before.skipped || after != nil && after.skipped {
		return
	}
	var was, is []entry
	if before != nil {
		was = before.entries
	}
	if after != nil {
		is = after.entries
		defer func(outer time.Time) { c.listChanged = outer }(c.listChanged)
		c.listChanged = after.stamp.written()
	}
	for old, now := was, is; len(old) > 0 || len(now) > 0; {
		switch {
		case len(now) == 0 || len(old) > 0 && old[0].name < now[0].name:
			if find(is, stubName(old[0].name)) == nil { // else only evicted
				c.entries(join(dir, old[0].name), &old[0], nil)
			}
			old = old[1:]
		case len(old) == 0 || now[0].name < old[0].name:
			if find(was, stubName(now[0].name)) == nil { // else only downloaded
				c.entries(join(dir, now[0].name), nil, &now[0])
			}
			now = now[1:]
		default:
			if old[0] != now[0] {
				c.entries(join(dir, old[0].name), &old[0], &now[0])
			}
			old, now = old[1:], now[1:]
		}
	}
}

func (c *comparison) entries(path string, before, after *entry) {
	if before.hidden() || after.hidden() {
		return
	}
	// A file that has gone, or that came with its folder, has no time of its own.
	at := c.listChanged
	if after.isFile() && (before.isFile() || after.written().After(c.since.Add(-coarseTick))) {
		at = after.written()
	}
	c.file(path, before, after, at)
	switch {
	case before.isDir() && after.isDir():
		c.folders(path, before.child, after.child)
	case before.isDir():
		c.dirs = append(c.dirs, named(path, Change{Kind: Deleted, BeforeMode: before.mode}))
		c.date(path, at)
		c.folders(path, before.child, nil)
	case after.isDir():
		c.dirs = append(c.dirs, named(path, Change{Kind: Created, AfterMode: after.mode}))
		c.date(path, at)
		c.folders(path, nil, after.child)
	}
}

func (c *comparison) date(path string, at time.Time) {
	if c.times == nil {
		c.times = map[string]time.Time{}
	}
	c.times[path] = at
}

func (c *comparison) file(path string, before, after *entry, at time.Time) {
	ch := Change{Kind: Changed}
	switch {
	case !before.isFile() && !after.isFile():
		return
	case !before.isFile():
		ch.Kind = Created
	case !after.isFile():
		ch.Kind = Deleted
	case sameFile(before, after):
		return
	}
	if before.isFile() {
		ch.Before, ch.BeforeMode, ch.Size = before.id.String(), before.mode, before.size
		ch.Database = before.database
	}
	if after.isFile() {
		ch.After, ch.AfterMode, ch.Size = after.id.String(), after.mode, after.size
		ch.Database = ch.Database || after.database
	}
	c.files = append(c.files, named(path, ch))
	c.date(path, at)
}

func sameFile(a, b *entry) bool {
	switch {
	case a.id.known() && b.id.known():
		return a.id == b.id && a.mode == b.mode
	case a.cloud || b.cloud: // fetching and evicting change the rest of the stamp
		return a.size == b.size && a.mtime == b.mtime
	}
	return a.stamp == b.stamp
}

func named(path string, c Change) Change {
	c.Path = path
	if !utf8.ValidString(path) {
		c.Path, c.RawPath = strings.ToValidUTF8(path, "\uFFFD"), []byte(path)
	}
	return c
}
