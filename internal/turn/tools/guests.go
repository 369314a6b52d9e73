package tools

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/util/filetype"
)

var (
	databaseExtensions = []string{".db", ".db3", ".sqlite", ".sqlite3", ".duckdb", ".mdb", ".accdb", ".dbf", ".kdbx"}
	databaseTypes      = []string{"application/vnd.sqlite3", "application/x-msaccess", "application/x-dbf"}
)

// offers reports whether guest_tools leaves the turn one of wegate's own tools.
func (t *Turn) offers(name string) bool {
	return !t.Guest || agent.ToolAccess{Guest: true, GuestTools: t.Project.GuestTools}.Offers(agent.OwnServer, name)
}

// checkForGuests says why a file of the project may not go to a chat that has guests.
func (t *Turn) checkForGuests(path string) error {
	name, err := filepath.Rel(t.Project.Dir, path)
	switch {
	case err != nil:
		return err
	case strings.Contains("/"+filepath.ToSlash(name), "/."):
		return errors.New("a hidden file is never sent to a guest or a group")
	case isDatabase(path):
		return errors.New("a database is never sent to a guest or a group: answer from it, or send an export of what they may see")
	}
	return nil
}

// isDatabase goes by the name, which a journal shares with its database, and by the content.
func isDatabase(path string) bool {
	extension, _, _ := strings.Cut(strings.ToLower(filepath.Ext(path)), "-")
	if slices.Contains(databaseExtensions, extension) {
		return true
	}
	file, err := os.Open(path)
	if err != nil {
		return false // nor can it be sent
	}
	defer file.Close()
	return slices.Contains(databaseTypes, filetype.Read(file).Media)
}
