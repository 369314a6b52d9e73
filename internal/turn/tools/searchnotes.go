package tools

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"wegate/internal/notes/search"
)

var searchNotes = Tool{
	Name: "search_notes",
	Description: "Search the user's notes, best first, by words, by date, or by both. Every word must occur, in any letter case; " +
		"one Chinese character is enough. A note's date is that in its name or properties, else that of its last change.",
	Schema: `{"type":"object","properties":{
		"query":{"type":"string","description":"Plain words, with spaces between them."},
		"since":{"type":"string","description":"The first day, as YYYY-MM-DD."},
		"until":{"type":"string","description":"The last day, as YYYY-MM-DD."},
		"limit":{"type":"integer","description":"10 by default, and 50 at most."}}}`,
	Audience: Everyone,
	Reads:    true,
	Call:     withArgs(callSearchNotes),
}

const (
	usualHits = 10
	maxHits   = 50
)

type searchArgs struct {
	Query        string
	Since, Until string
	Limit        int
}

func callSearchNotes(ctx context.Context, t *Turn, args searchArgs) (string, error) {
	query, err := args.query(t.Config.Location)
	if err != nil {
		return "", err
	}
	result, err := search.Find(ctx, search.Folders(t.Config, t.Reachable), query)
	if err != nil {
		return "", err
	}
	lines := []string{fmt.Sprintf("Notes that match: %d. Listed: %d.", result.Total, len(result.Hits))}
	if result.Unread > 0 {
		lines = append(lines, fmt.Sprintf("Notes or folders that could not be read: %d.", result.Unread))
	}
	if len(result.Hits) > 0 {
		lines = append(lines, quotedMaterial)
	}
	for _, hit := range result.Hits {
		file := filepath.Join(t.Config.Project(hit.Project).Dir, hit.Path)
		lines = append(lines, fmt.Sprintf("- %s (project %s, %s)\n  > %s", file, hit.Project, hit.Day(), hit.Excerpt))
	}
	return strings.Join(lines, "\n"), nil
}

func (a searchArgs) query(zone *time.Location) (q search.Query, err error) {
	q = search.Query{Words: a.Query, Limit: usualHits, Zone: zone}
	if a.Limit > 0 {
		q.Limit = min(a.Limit, maxHits)
	}
	if a.Since != "" {
		if q.Since, err = time.ParseInLocation(time.DateOnly, a.Since, zone); err != nil {
			return q, fmt.Errorf("since is %q: write a day as YYYY-MM-DD", a.Since)
		}
	}
	if a.Until != "" {
		lastDay, err := time.ParseInLocation(time.DateOnly, a.Until, zone)
		if err != nil || lastDay.Before(q.Since) {
			return q, fmt.Errorf("until is %q: write a day as YYYY-MM-DD, and none before since", a.Until)
		}
		q.Before = lastDay.AddDate(0, 0, 1)
	}
	return q, nil
}
