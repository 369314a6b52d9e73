package api

import (
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
	"sync"
	"time"

	"wegate/internal/chat"
)

const (
	maxHeldBytes = 64 << 20
	// holdTime is when an upload that was never downloaded or answered may be dropped.
	holdTime = 2 * time.Hour
)

// uploads keeps files in memory until they are downloaded or their message is
// answered. They outlast their request, since a turn goes on after a hang-up.
type uploads struct {
	mu   sync.Mutex
	held map[string]heldFile // by Ref: the message's id, a slash and a number
}

type heldFile struct {
	data  []byte
	since time.Time
}

// hold keeps all of a message's files, or none if there is no room.
func (u *uploads) hold(id string, files []upload) (attachments []chat.Attachment, ok bool) {
	if len(files) == 0 {
		return nil, true
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	size := 0
	for ref, f := range u.held {
		if time.Since(f.since) > holdTime {
			delete(u.held, ref)
		} else {
			size += len(f.data)
		}
	}
	for _, f := range files {
		size += len(f.data)
	}
	if size > maxHeldBytes {
		return nil, false
	}
	if u.held == nil {
		u.held = map[string]heldFile{}
	}
	for i, f := range files {
		ref := id + "/" + strconv.Itoa(i)
		u.held[ref] = heldFile{f.data, time.Now()}
		attachments = append(attachments, chat.Attachment{Kind: f.kind, Name: f.name, Size: int64(len(f.data)), Ref: ref})
	}
	return attachments, true
}

// drop frees one file, or all those of a message.
func (u *uploads) drop(refOrID string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	for ref := range u.held {
		if id, _, _ := strings.Cut(ref, "/"); ref == refOrID || id == refOrID {
			delete(u.held, ref)
		}
	}
}

// Download implements chat.Downloader. It succeeds once for each attachment.
func (c *Channel) Download(_ context.Context, a chat.Attachment, w io.Writer) (string, error) {
	c.uploads.mu.Lock()
	f, ok := c.uploads.held[a.Ref]
	c.uploads.mu.Unlock()
	if !ok {
		return "", errors.New("the file came inside an API request and is no longer held: send it again")
	}
	if _, err := w.Write(f.data); err != nil {
		return "", err
	}
	c.uploads.drop(a.Ref)
	return "", nil
}
