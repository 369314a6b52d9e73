package daemon

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"wegate/internal/turn/confine"
)

const (
	cleanupEvery = 24 * time.Hour
	// leftoverAge is how long a file that nothing waits for is left alone. It may
	// be about to get its row, or be wanted by a /retry after its link has expired.
	leftoverAge = 7 * 24 * time.Hour
)

// runCleanup removes old records and leftover files, now and then daily, until ctx ends.
func (h *Daemon) runCleanup(ctx context.Context) {
	daily := time.NewTicker(cleanupEvery)
	defer daily.Stop()
	for {
		now := time.Now()
		if err := errors.Join(h.prune(ctx, now), h.sweep(now)); err != nil && ctx.Err() == nil {
			h.log.Warn("old records were not all removed; the next try is in a day", "error", err)
		}
		select {
		case <-daily.C:
		case <-ctx.Done():
			return
		}
	}
}

func (h *Daemon) prune(ctx context.Context, now time.Time) error {
	retention := h.Rules().Retention
	if retention == 0 {
		return nil
	}
	cutoff := now.Add(-retention)
	rows, err := h.store.Prune(ctx, cutoff)
	err = errors.Join(err, confine.Prune(string(h.Home), cutoff))
	if rows == 0 {
		return err
	}
	err = errors.Join(err, h.store.Scrub(ctx))
	h.log.Info("removed old records", "rows", rows, "before", cutoff)
	return err
}

// sweep removes the downloads and the copies for sending that no row waits for.
func (h *Daemon) sweep(now time.Time) error {
	cutoff := now.Add(-leftoverAge)
	return errors.Join(
		sweepFolder(h.Home.Outgoing(), cutoff, h.store.WaitingClientIDs),
		sweepFolder(h.Home.Incoming(), cutoff, func() (names []string, err error) {
			rows, err := h.store.OpenRows()
			for _, row := range rows {
				names = append(names, strconv.FormatInt(row, 10))
			}
			return names, err
		}),
	)
}

// sweepFolder removes what is in dir from before cutoff, unless wanted names it.
func sweepFolder(dir string, cutoff time.Time, wanted func() ([]string, error)) error {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if len(entries) == 0 {
		return err
	}
	names, err := wanted()
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if info, gone := entry.Info(); gone == nil && info.ModTime().Before(cutoff) && !slices.Contains(names, entry.Name()) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(dir, entry.Name())))
		}
	}
	return err
}
