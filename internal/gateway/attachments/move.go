package attachments

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dustin/go-humanize"

	"wegate/internal/chat"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/internal/util/safefs"
	"wegate/vaults"
)

// Destination says where files go.
type Destination struct {
	Vault *vaults.Vault // the project's folder
	Zone  *time.Location
	Limit int64 // bytes in one file
	Guest bool
	// Copy leaves the files where they are, because something there needs them.
	Copy bool
}

// Problem is an attachment that did not reach the project.
type Problem struct {
	Name string
	Err  error
}

// Say tells the user about the problem.
func (p Problem) Say(lang i18n.Language, limit int64) string {
	switch err := safefs.NameFault(p.Err); {
	case errors.Is(err, ErrTooLarge):
		return lang.Say(sayTooLarge, p.Name, humanize.IBytes(uint64(max(limit, 0))))
	case errors.Is(err, safefs.ErrFull):
		return lang.Say(sayDiskFull, p.Name)
	case errors.Is(err, safefs.ErrReadOnly):
		return lang.Say(sayReadOnly, p.Name)
	}
	return lang.Say(sayNotSaved, p.Name)
}

// SayToGuest is Say for someone who can mend neither the config nor the disk.
func (p Problem) SayToGuest(lang i18n.Language, limit int64) string {
	switch err := safefs.NameFault(p.Err); {
	case errors.Is(err, ErrTooLarge):
		return lang.Say(sayTooLargeToGuest, p.Name, humanize.IBytes(uint64(max(limit, 0))))
	case errors.Is(err, safefs.ErrFull), errors.Is(err, safefs.ErrReadOnly):
		return lang.Say(sayUnwritableToGuest, p.Name)
	}
	return p.Say(lang, limit)
}

// MoveInto waits for a message's attachments, and moves them into a project's
// attachment folder, also out of another project. It returns a path for each,
// which is empty for one with a Problem. The error is ctx's or the store's.
func (d *Downloader) MoveInto(ctx context.Context, m store.Message, to Destination) (paths []string, problems []Problem, err error) {
	if len(m.Attachments) == 0 {
		return nil, nil, nil
	}
	dl := d.fetch(m, to.Limit)
	select {
	case <-dl.done:
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
	d.moving.Lock()
	defer d.moving.Unlock()
	if m, err = d.store.Message(m.Row); err != nil { // another turn may have moved them
		return nil, nil, err
	}
	paths = make([]string, len(m.Attachments))
	places := make([]string, len(m.Attachments))
	copy(places, m.Files)
	stranded := false // a file is still in the staging folder
	for i, a := range m.Attachments {
		from := d.locate(m, i)
		path, err := "", cmp.Or(dl.errs[i], os.ErrNotExist)
		if from != "" {
			path, err = to.bring(from, a.Kind, m.SentAt.In(to.Zone))
			stranded = stranded || err != nil
		}
		if err != nil {
			d.log.Warn("an attachment did not reach its project", "conversation", m.Conversation, "error", err)
			problems = append(problems, Problem{safefs.CleanName(cmp.Or(a.Name, string(a.Kind))), err})
			continue
		}
		paths[i] = path
		places[i] = path
	}
	if to.Copy {
		return paths, problems, nil
	}
	if err := d.store.Write(func(tx *store.Tx) error { return tx.SetFiles(m.Row, places) }); err != nil {
		return nil, nil, err
	}
	d.mu.Lock()
	delete(d.downloads, m.Row) // so that /retry fetches what is missing
	d.mu.Unlock()
	if !stranded {
		_ = os.RemoveAll(d.stagingDir(m.Row)) // only empty folders are left
	}
	return paths, problems, nil
}

func (to Destination) bring(from string, kind chat.MediaKind, sentAt time.Time) (string, error) {
	folder, err := to.Vault.AttachmentDir(sentAt)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(from); err != nil || filepath.Dir(from) == folder {
		return from, err
	}
	name := filepath.Base(from)
	if ext := filepath.Ext(name); name == string(kind)+ext {
		name = string(kind) + sentAt.Format("-20060102-150405") + ext
	}
	if steers(name) || to.Guest && folder == to.Vault.Dir && !inert(name) {
		name = "attached-" + name
	}
	name = to.Vault.FreeName(name)
	if !to.Copy {
		path, err := safefs.Place(from, folder, name)
		if err == nil {
			_ = os.Chmod(path, 0o644) // like the notes beside it, where the disk has modes
		}
		return path, err
	}
	twin, err := duplicate(from, folder)
	if err != nil {
		return "", err
	}
	defer os.Remove(twin) // in case Place leaves it
	return safefs.Place(twin, folder, name)
}

// steers reports whether agents would obey a file of this name. An attachment
// is something to look at, and must not become a rule by landing.
func steers(name string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(name), ".")
	return slices.Contains([]string{"agents", "agent", "claude", "gemini", "qwen", "hermes", "opencode", "memory", "skill", "state"}, stem)
}

// inert reports whether a file is of a kind that no program in a project would
// pick up by its name, as it would a script or a settings file.
func inert(name string) bool {
	return slices.Contains([]string{
		".jpg", ".jpeg", ".png", ".gif", ".webp", ".bmp", ".heic", ".mp4", ".mov", ".mp3", ".wav", ".amr", ".silk",
		".pdf", ".doc", ".docx", ".xls", ".xlsx", ".ppt", ".pptx",
	}, strings.ToLower(filepath.Ext(name)))
}

// duplicate copies a file to a hidden name in folder.
func duplicate(from, folder string) (string, error) {
	source, err := os.Open(from)
	if err != nil {
		return "", err
	}
	defer source.Close()
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return "", err
	}
	twin := filepath.Join(folder, ".wegate-copy")
	return twin, safefs.Write(twin, 0o644, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	})
}
