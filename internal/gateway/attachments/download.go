// Package attachments brings the files of a message into its project. They are
// downloaded at once, since links expire, and wait in wegate's home until the
// message's project is known.
package attachments

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"wegate/internal/chat"
	"wegate/internal/store"
	"wegate/internal/util/filetype"
	"wegate/internal/util/safefs"
)

const (
	maxDownloads = 4 // at once
	tries        = 3
	retryWait    = 500 * time.Millisecond
)

// ErrTooLarge means that an attachment is over the configured limit.
var ErrTooLarge = errors.New("it is larger than max_attachment")

// Downloader is where attachments arrive. Its methods may be called concurrently.
type Downloader struct {
	dir     string
	store   *store.Store
	channel func(name string) chat.Channel
	log     *slog.Logger

	ctx   context.Context
	stop  context.CancelFunc
	wg    sync.WaitGroup
	slots chan struct{}

	moving    sync.Mutex // held while files change place
	mu        sync.Mutex
	downloads map[int64]*download // by message, until it has landed
}

// download is the fetching of one message's attachments.
type download struct {
	done chan struct{}
	errs []error // for each attachment
}

// NewDownloader returns a dock that keeps files in dir. channel finds a channel by
// its name, or returns nil.
func NewDownloader(dir string, st *store.Store, channel func(name string) chat.Channel, log *slog.Logger) *Downloader {
	d := &Downloader{dir: dir, store: st, channel: channel, log: log, slots: make(chan struct{}, maxDownloads), downloads: map[int64]*download{}}
	d.ctx, d.stop = context.WithCancel(context.Background())
	return d
}

// Close abandons the downloads in progress, and waits for them.
func (d *Downloader) Close() {
	d.stop()
	d.wg.Wait()
}

// Fetch starts to download those of m's attachments that are not here yet,
// each up to limit bytes. Calling it again does no harm.
func (d *Downloader) Fetch(m store.Message, limit int64) {
	if len(m.Attachments) > 0 {
		d.fetch(m, limit)
	}
}

func (d *Downloader) fetch(m store.Message, limit int64) *download {
	d.mu.Lock()
	defer d.mu.Unlock()
	if known := d.downloads[m.Row]; known != nil {
		return known
	}
	dl := &download{done: make(chan struct{}), errs: make([]error, len(m.Attachments))}
	d.downloads[m.Row] = dl
	d.wg.Go(func() {
		defer close(dl.done)
		for i := range m.Attachments {
			if d.locate(m, i) == "" {
				dl.errs[i] = d.persist(m, i, limit)
			}
		}
	})
	return dl
}

// Drop forgets a message whose files will not land, and removes what has come.
func (d *Downloader) Drop(row int64) {
	d.mu.Lock()
	dl := d.downloads[row]
	delete(d.downloads, row)
	d.mu.Unlock()
	d.wg.Go(func() {
		if dl != nil {
			<-dl.done
		}
		_ = os.RemoveAll(d.stagingDir(row)) // a leftover only takes space
	})
}

// stagingDir is the folder of a message's downloads. Attachment i is the only file
// in its subfolder i, where it appears once it is complete.
func (d *Downloader) stagingDir(row int64) string {
	return filepath.Join(d.dir, strconv.FormatInt(row, 10))
}

// locate returns where attachment i of m is now, or "" if it has not come.
func (d *Downloader) locate(m store.Message, i int) string {
	if i < len(m.Files) && m.Files[i] != "" {
		return m.Files[i]
	}
	dir := filepath.Join(d.stagingDir(m.Row), strconv.Itoa(i))
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return filepath.Join(dir, entries[0].Name())
	}
	return ""
}

func (d *Downloader) persist(m store.Message, i int, limit int64) (err error) {
	if m.Attachments[i].Size > limit {
		return ErrTooLarge
	}
	select {
	case d.slots <- struct{}{}:
		defer func() { <-d.slots }()
	case <-d.ctx.Done():
		return d.ctx.Err()
	}
	for try := 1; ; try++ {
		if err = d.download(m, i, limit); err == nil || errors.Is(err, ErrTooLarge) {
			return err
		}
		d.log.Warn("an attachment could not be downloaded", "conversation", m.Conversation, "try", try, "error", err)
		if try == tries || errors.Is(err, chat.ErrRejected) {
			return err
		}
		select {
		case <-time.After(retryWait):
		case <-d.ctx.Done():
			return err
		}
	}
}

func (d *Downloader) download(m store.Message, i int, limit int64) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("panic: %v", p)
		}
	}()
	source, ok := d.channel(m.Channel).(chat.Downloader)
	if !ok {
		return fmt.Errorf("the channel %s is not there to download it", m.Channel)
	}
	if err := os.MkdirAll(d.stagingDir(m.Row), 0o700); err != nil {
		return err
	}
	file, err := os.OpenFile(filepath.Join(d.stagingDir(m.Row), "partial"), os.O_CREATE|os.O_TRUNC|os.O_RDWR, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	defer file.Close()

	w := &bounded{to: file, left: limit}
	name, err := source.Download(d.ctx, m.Attachments[i], w)
	if w.left < 0 {
		return ErrTooLarge
	}
	if err != nil {
		return err
	}
	name = nameOf(m.Attachments[i], name, file)
	if err := errors.Join(file.Sync(), file.Close()); err != nil {
		return err
	}
	_, err = safefs.Place(file.Name(), filepath.Join(d.stagingDir(m.Row), strconv.Itoa(i)), name)
	return err
}

// nameOf returns the name that an attachment came with. Media that have none of
// their own are named by their kind, such as image.png.
func nameOf(a chat.Attachment, revealed string, content *os.File) string {
	if a.Name != "" || a.Kind == chat.File && revealed != "" {
		return cmp.Or(revealed, a.Name)
	}
	return string(a.Kind) + cmp.Or(filetype.Read(content).Extension, filepath.Ext(revealed))
}

// bounded fails once more than left bytes have been written.
type bounded struct {
	to   io.Writer
	left int64
}

func (b *bounded) Write(p []byte) (int, error) {
	if b.left -= int64(len(p)); b.left < 0 {
		return 0, ErrTooLarge
	}
	return b.to.Write(p)
}
