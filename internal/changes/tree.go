package changes

import (
	"io/fs"
	"slices"
	"strings"
	"time"
)

// stamp is what the file system says of a file without its being read.
type stamp struct {
	size         int64
	mtime, ctime int64 // nanoseconds; ctime is zero where there is none
	inode        uint64
	mode         fs.FileMode
	cloud        bool // the content is not on this disk, and reading would fetch it
}

// The longest that two writes can share one timestamp: where timestamps have
// fractions of a second, and where they do not.
const (
	fineTick   = 50 * time.Millisecond
	coarseTick = 3 * time.Second
)

// recent reports whether a write after now could leave the stamp as it is.
func (s stamp) recent(now time.Time) bool {
	near := func(t int64) bool {
		tick := fineTick
		if t%int64(time.Second) == 0 {
			tick = coarseTick
		}
		age := time.Duration(now.UnixNano() - t)
		return age < tick && age > -time.Minute
	}
	return near(s.mtime) || near(s.ctime)
}

// written returns when the file was last written, or given its name.
func (s stamp) written() time.Time { return time.Unix(0, max(s.mtime, s.ctime)) }

// state is how much is known of an entry.
type state uint8

const (
	pending state = iota // a file that has not been read yet
	saved                // a file whose content is in the store
	unsaved              // a file that is too large, or cannot be read or kept
	subdir
	ignored // left out; remembered so that a change of rules is not taken for a new file
	opaque  // could not be examined, and is tried again by each scan
)

// entry is one name in a folder.
type entry struct {
	name string
	stamp
	id    contentID // zero if the file was not read
	child *node     // for a subdir
	state state
	racy  bool // the stamp was recent when the file was read, so it proves nothing
	// database says that the file is one, or a side file of one.
	database bool
	sqlite   bool // set only by readPath
}

func (e *entry) isFile() bool { return e != nil && e.state <= unsaved }
func (e *entry) isDir() bool  { return e != nil && e.state == subdir }
func (e *entry) hidden() bool { return e != nil && e.state >= ignored }

// node is one folder at one moment. It never changes once a scan has returned
// it, so trees share every folder in which nothing happened.
type node struct {
	stamp   stamp
	settled bool // an equal stamp proves that the names are the same
	vault   bool // it is a vault, or lies in one
	rules   *ignoreRules
	entries []entry // by name
	// skipped says that the scan did not look here. The entries, if any, are
	// from an earlier scan.
	skipped bool

	// These sum up the whole subtree.
	count    int64
	bytes    int64 // held in the store
	backlog  int64 // files that are pending
	unlisted bool  // some folder was skipped for lack of time
	partial  bool  // some folder was skipped
}

func (n *node) unfinished() bool { return n.backlog > 0 || n.unlisted }

func (n *node) sumUp() *node {
	n.count = int64(len(n.entries))
	for i := range n.entries {
		switch e := &n.entries[i]; e.state {
		case pending:
			n.backlog++
		case saved:
			n.bytes += e.size
		case subdir:
			n.count += e.child.count
			n.bytes += e.child.bytes
			n.backlog += e.child.backlog
			n.unlisted = n.unlisted || e.child.unlisted
			n.partial = n.partial || e.child.partial
		}
	}
	return n
}

func (n *node) eachFile(dir string, visit func(dir string, e *entry)) {
	for i := range n.entries {
		if e := &n.entries[i]; e.isDir() {
			e.child.eachFile(join(dir, e.name), visit)
		} else if e.isFile() {
			visit(dir, e)
		}
	}
}

func find(entries []entry, name string) *entry {
	i, ok := slices.BinarySearchFunc(entries, name, func(e entry, name string) int {
		return strings.Compare(e.name, name)
	})
	if !ok {
		return nil
	}
	return &entries[i]
}
