package changes

import (
	"io"
	"slices"
	"strings"
)

// A database is never copied or put back as a file: its program keeps it open,
// and part of its content may be in side files.

const sqliteMagic = "SQLite format 3\x00"

// signatures are what the files of databases have near their start.
var signatures = []struct {
	offset int
	magic  string
}{
	{0, sqliteMagic},
	{0, "\x37\x7f\x06\x82"},                 // SQLite's write-ahead log
	{0, "\x37\x7f\x06\x83"},                 // the same, big-endian
	{0, "\xd9\xd5\x05\xf9\x20\xa1\x63\xd7"}, // SQLite's journal
	{4, "Standard Jet DB\x00"},              // Access
	{4, "Standard ACE DB\x00"},
	{8, "DUCK\x40\x00\x00\x00"}, // DuckDB
	{16, "\xed\xda\x0c\xed"},    // Bolt
	{16, "\xde\xc0\xef\xbe"},    // LMDB
}

// sideSuffixes make the names of a database's side files from its own.
var sideSuffixes = []string{"-wal", "-journal", "-shm", ".wal"}

// header returns the start of a file, and rewinds it.
func header(content io.ReadSeeker) string {
	var head [20]byte
	n, _ := io.ReadFull(content, head[:]) // a short file has a short header
	_, _ = content.Seek(0, io.SeekStart)  // a failure shows when it is read
	return string(head[:n])
}

func isDatabaseHeader(head string) bool {
	for _, s := range signatures {
		if len(head) > s.offset && strings.HasPrefix(head[s.offset:], s.magic) {
			return true
		}
	}
	return false
}

// mainFile returns the database whose side file a name would be.
func mainFile(name string) (main string, isSide bool) {
	for _, suffix := range sideSuffixes {
		if main, ok := strings.CutSuffix(name, suffix); ok && main != "" {
			return main, true
		}
	}
	return name, false
}

// hasDatabaseName reports whether a file has a side file or is one. That tells
// a database whose content is encrypted, or not yet written.
func hasDatabaseName(name string, isFile func(name string) bool) bool {
	if main, isSide := mainFile(name); isSide && isFile(main) {
		return true
	}
	return slices.ContainsFunc(sideSuffixes, func(suffix string) bool { return isFile(name + suffix) })
}

// foldSideFiles lists a change to a side file as one to its database. Readers
// too make side files come and go, so only a log with content counts.
func foldSideFiles(files []Change) (folded []Change) {
	var logged []string
	for _, c := range files {
		main, isSide := mainFile(c.onDisk())
		switch {
		case !c.Database || !isSide:
			folded = append(folded, c)
		case c.Kind != Deleted && c.Size > 0 && !strings.HasSuffix(c.Path, "-shm"):
			logged = append(logged, main)
		}
	}
	for _, main := range logged {
		if !slices.ContainsFunc(folded, func(c Change) bool { return c.onDisk() == main }) {
			folded = append(folded, named(main, Change{Kind: Changed, Database: true}))
		}
	}
	return folded
}
