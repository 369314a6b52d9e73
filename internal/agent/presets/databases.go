package presets

import (
	"context"
	"database/sql"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	_ "modernc.org/sqlite" // Hermes and opencode keep their sessions in SQLite
)

const queryTimeout = 2 * time.Second

// queryOne returns one value from a program's database, or the zero value if that
// is missing or has another layout.
func queryOne[T any](path, query, sessionID string) (value T) {
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: "mode=ro&_pragma=busy_timeout(2000)"}
	db, err := sql.Open("sqlite", address.String())
	if err != nil {
		return value
	}
	defer db.Close()
	ctx, cancel := context.WithTimeout(context.Background(), queryTimeout)
	defer cancel()
	_ = db.QueryRowContext(ctx, query, sessionID).Scan(&value)
	return value
}

func (e *Entry) hermesDatabase() string { return filepath.Join(e.hermesView().home, "state.db") }

func hermesWatch(e *Entry, id string) func() bool {
	userMessages := func() int {
		return queryOne[int](e.hermesDatabase(), `SELECT count(*) FROM messages WHERE session_id = ? AND role = 'user'`, id)
	}
	before := userMessages()
	return func() bool { return userMessages() != before }
}

func (e *Entry) hermesTruncated(id string) bool {
	return queryOne[bool](e.hermesDatabase(), `SELECT finish_reason = 'length' FROM messages WHERE session_id = ? ORDER BY id DESC LIMIT 1`, id)
}

func (e *Entry) opencodeTruncated(id string) bool {
	path := filepath.Join(e.place("XDG_DATA_HOME", ".local", "share"), "opencode", "opencode.db")
	return queryOne[bool](path, `SELECT data ->> 'finish' = 'length' FROM message WHERE session_id = ? ORDER BY time_created DESC, id DESC LIMIT 1`, id)
}
