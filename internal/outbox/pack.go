package outbox

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"wegate/internal/agent"
	"wegate/internal/chat"
	"wegate/internal/store"
	"wegate/internal/util/markdown"
	"wegate/internal/util/safefs"
)

// Post is one whole answer or notice, of any length.
type Post struct {
	To        chat.Conversation
	Purpose   chat.Purpose
	InReplyTo string
	Text      string
	Files     []string // absolute paths; they are copied when the post is packed

	Ticket  string     // as in chat.Outgoing
	Failure string     // as in chat.Outgoing
	Rank    store.Rank // ranked notices that were held arrive as one digest
	// Project and Session are where a message that quotes the post goes.
	Project string
	Session int64
}

// PreparedPost is a post cut into sends that its channel can take.
type PreparedPost struct {
	Post string // the id under which the store knows it
	// Omitted says which files were left out, and why. The text says so too.
	Omitted error
	sends   []store.Send
}

const (
	// maxPieces bounds a text on a channel that has no budget.
	maxPieces = 20
	// room is left in each piece for a line that the outbox adds.
	room = 80
)

// safeLimits suit every channel that has limits, for when the right one is absent.
var safeLimits = chat.Limits{TextRunes: 2000, TextBytes: 2048}

// Prepare prepares a post for Commit.
func (o *Outbox) Prepare(p Post) PreparedPost {
	line, _ := o.opts.Store.SendWindow(p.To) // the zero Line will do
	k := packer{Outbox: o, post: p, parcel: PreparedPost{Post: newID()}, limits: safeLimits}
	if channel := o.opts.Channel(p.To, line.Channel); channel != nil {
		k.limits = channel.Limits()
	}
	files, remarks := k.files()
	text := agent.Paragraphs(p.Text, strings.Join(remarks, "\n"))
	allowance := maxPieces
	if k.limits.Budget > 0 {
		allowance = max(2, k.limits.Budget-line.Spent-len(files))
	}
	k.parcel.sends = append(k.text(text, allowance), files...)
	return k.parcel
}

type packer struct {
	*Outbox
	post   Post
	limits chat.Limits
	parcel PreparedPost
}

func (k *packer) send(text string) store.Send {
	p := k.post
	return store.Send{
		To: p.To, Post: k.parcel.Post, CreatedAt: time.Now(), ClientID: "wegate-" + newID(),
		Purpose: p.Purpose, InReplyTo: p.InReplyTo, Ticket: p.Ticket, Failure: p.Failure,
		Rank: p.Rank, Project: p.Project, Session: p.Session, Text: text,
	}
}

// text cuts a text into pieces. If there are more than allowance, it returns
// the opening and the whole text as a file.
func (k *packer) text(text string, allowance int) (sends []store.Send) {
	pieces := split(text, k.limits)
	if len(pieces) > allowance && !k.limits.NoFiles {
		lang := k.opts.Language()
		file := k.send(strings.Join(pieces[1:], "\n\n"))
		file.File = lang.Say(sayFullTextName)
		if err := k.spool(file, strings.NewReader(text)); err == nil {
			return []store.Send{k.send(pieces[0] + "\n\n" + lang.Say(sayFullTextFollows)), file}
		}
	}
	for _, piece := range pieces {
		sends = append(sends, k.send(piece))
	}
	return sends
}

func split(text string, limits chat.Limits) []string {
	if strings.TrimSpace(text) == "" {
		return nil
	}
	less := func(limit, n int) int {
		if limit > 2*n {
			return limit - n
		}
		return limit
	}
	return markdown.Split(text, markdown.Limit{Runes: less(limits.TextRunes, room), Bytes: less(limits.TextBytes, 2*room)})
}

// files returns a send for each file, and a remark for each that cannot be sent.
func (k *packer) files() (sends []store.Send, remarks []string) {
	lang := k.opts.Language()
	for _, path := range k.post.Files {
		name := filepath.Base(path)
		if k.limits.NoFiles {
			remarks = append(remarks, lang.Say(sayFileAt, path))
			continue
		}
		send := k.send(lang.Say(sayFileNotSent, name))
		send.File = name
		if err := k.copy(send, path); err != nil {
			k.parcel.Omitted = errors.Join(k.parcel.Omitted, err)
			remarks = append(remarks, send.Text)
			continue
		}
		sends = append(sends, send)
	}
	return sends, remarks
}

func (k *packer) copy(send store.Send, path string) error {
	switch info, err := os.Stat(path); {
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a file: pack a folder into an archive first", path)
	case k.limits.FileBytes > 0 && info.Size() > k.limits.FileBytes:
		return fmt.Errorf("%s is over this channel's limit of %d MB: send a smaller file", path, k.limits.FileBytes>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return k.spool(send, file)
}

// spool keeps a file's content, so that it is sent as it was when it was posted.
func (o *Outbox) spool(send store.Send, content io.Reader) error {
	if err := os.MkdirAll(o.opts.Spool, 0o700); err != nil {
		return err
	}
	return safefs.Write(o.spooled(send), 0o600, func(w io.Writer) error {
		_, err := io.Copy(w, content)
		return err
	})
}

func (o *Outbox) spooled(send store.Send) string { return filepath.Join(o.opts.Spool, send.ClientID) }

// newID returns a unique id. Later ones sort later, which keeps indexes compact.
func newID() string { return fmt.Sprintf("%011x%s", time.Now().UnixMilli(), rand.Text()[:10]) }

// Discard drops a parcel that will not be committed.
func (o *Outbox) Discard(p PreparedPost) {
	for _, s := range p.sends {
		o.unspool(s)
	}
}
