package outbox

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"wegate/internal/agent"
	"wegate/internal/chat"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
	"wegate/internal/util/markdown"
)

// Post is one whole answer or notice, of any length.
type Post struct {
	To        chat.Conversation
	Purpose   chat.Purpose
	InReplyTo string
	Text      string
	Files     []string // absolute paths; they are copied when the post is prepared
	// Pictures are like Files, but only those are sent that the budget has room for.
	Pictures []string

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
	// footerRoom is left in each piece for a line that the outbox adds.
	footerRoom = 80
)

// safeLimits suit every channel that has limits, for when the right one is absent.
var safeLimits = chat.Limits{TextRunes: 2000, TextBytes: 2048}

// Prepare cuts a post into sends and copies its files, ready for Commit.
func (o *Outbox) Prepare(p Post) PreparedPost {
	window, _ := o.opts.Store.SendWindow(p.To) // after a fault, the zero window will do
	k := packer{lang: o.opts.Language(), spool: o.spool(), post: p, prepared: PreparedPost{Post: newID()}, limits: safeLimits}
	if channel := o.opts.Channel(p.To, window.Channel); channel != nil {
		k.limits = channel.Limits()
	}
	sendsLeft := maxPieces
	if k.limits.Budget > 0 {
		sendsLeft = k.limits.Budget - window.Spent
	}
	if p.Purpose == chat.Approval {
		sendsLeft-- // the last is kept for the answer, and a plan must arrive whole
	}
	k.addPictures(sendsLeft)
	files, remarks := k.files()
	text := agent.Paragraphs(k.post.Text, strings.Join(remarks, "\n"))
	allowance := maxPieces
	if k.limits.Budget > 0 {
		allowance = max(2, sendsLeft-len(files))
	}
	k.prepared.sends = append(k.text(text, allowance), files...)
	return k.prepared
}

// packer prepares one post.
type packer struct {
	lang     i18n.Language
	spool    spool
	post     Post
	limits   chat.Limits
	prepared PreparedPost
}

func (k *packer) send(text string) store.Send {
	p := k.post
	return store.Send{
		To: p.To, Post: k.prepared.Post, CreatedAt: time.Now(), ClientID: "wegate-" + newID(),
		Purpose: p.Purpose, InReplyTo: p.InReplyTo, Ticket: p.Ticket, Failure: p.Failure,
		Rank: p.Rank, Project: p.Project, Session: p.Session, Text: text,
	}
}

// text cuts a text into pieces. If there are more than allowance, it returns
// the opening and the whole text as a file.
func (k *packer) text(text string, allowance int) (sends []store.Send) {
	pieces := split(text, k.limits)
	if len(pieces) > allowance && !k.limits.NoFiles { // only the opening will be shown, and the rest may be huge
		pieces = append(split(render(pieces[0], k.limits.Markup), k.limits), pieces[1:]...)
	} else {
		pieces = split(render(text, k.limits.Markup), k.limits)
	}
	if len(pieces) > allowance && !k.limits.NoFiles {
		file := k.send(strings.Join(pieces[1:], "\n\n"))
		file.File = k.lang.Say(sayFullTextName)
		if err := k.spool.put(file, strings.NewReader(text)); err == nil {
			return []store.Send{k.send(pieces[0] + "\n\n" + k.lang.Say(sayFullTextFollows)), file}
		}
	}
	for _, piece := range pieces {
		sends = append(sends, k.send(piece))
	}
	return sends
}

// render rewrites Markdown so that a channel shows it well.
func render(text string, markup chat.Markup) string {
	switch markup {
	case chat.WeChatMarkdown:
		return markdown.ForWeChat(text)
	case chat.PlainText:
		return markdown.Plain(text)
	}
	return text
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
	return markdown.Split(text, markdown.Limit{Runes: less(limits.TextRunes, footerRoom), Bytes: less(limits.TextBytes, 2*footerRoom)})
}

// files returns a send for each file, and a remark for each that cannot be sent.
func (k *packer) files() (sends []store.Send, remarks []string) {
	for _, path := range k.post.Files {
		name := filepath.Base(path)
		if k.limits.NoFiles {
			remarks = append(remarks, k.lang.Say(sayFileAt, path))
			continue
		}
		send := k.send(k.lang.Say(sayFileNotSent, name))
		send.File = name
		if err := k.copy(send, path); err != nil {
			k.prepared.Omitted = errors.Join(k.prepared.Omitted, err)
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
		return i18n.Errorf(sayNotAFile, path)
	case k.limits.FileBytes > 0 && info.Size() > k.limits.FileBytes:
		return i18n.Errorf(sayFileTooLarge, path, k.limits.FileBytes>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return k.spool.put(send, file)
}

// newID returns a unique id. Later ones sort later, which keeps indexes compact.
func newID() string { return fmt.Sprintf("%011x%s", time.Now().UnixMilli(), rand.Text()[:10]) }

// Discard drops a prepared post that will not be committed.
func (o *Outbox) Discard(p PreparedPost) {
	for _, s := range p.sends {
		o.spool().remove(s)
	}
}

var (
	sayNotAFile     = i18n.Phrase{ZH: "%s 不是文件：文件夹请先打成压缩包", EN: "%s is not a file: pack a folder into an archive first"}
	sayFileTooLarge = i18n.Phrase{
		ZH: "%s 超过了这个通道 %d MB 的上限：请发小一些的文件",
		EN: "%s is over this channel's limit of %d MB: send a smaller file",
	}
)
