package wechat

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"wegate/ilink"
	"wegate/internal/chat"
	"wegate/internal/util/filetype"
)

// upload is what the next attempt to send a file must know of the last one.
type upload struct {
	sendID string
	// media lets a retry repeat the very same message, without uploading again.
	media *ilink.Media
	// refused says that the upload itself was refused, under replyToken.
	refused    bool
	replyToken string
}

func (c *Channel) sendFile(ctx context.Context, out chat.Outgoing, message ilink.Outgoing) (id string, err error) {
	last := c.swapUpload(message.To, upload{})
	if last.sendID != out.ID {
		last = upload{}
	}
	message.Media = last.media
	if message.Media == nil {
		message.Media, err = c.upload(ctx, out)
	}
	switch {
	case errors.Is(err, ilink.ErrRefused) && last.refused && last.replyToken != out.ReplyToken:
		// Some accounts may never upload. Holding on would block the text behind the file.
		return "", fmt.Errorf("%w: WeChat accepts no files from this account: %w", chat.ErrRejected, err)
	case errors.Is(err, ilink.ErrRefused):
		c.swapUpload(message.To, upload{sendID: out.ID, refused: true, replyToken: out.ReplyToken})
		return "", err
	case err != nil:
		return "", err
	}
	id, err = c.client.Send(ctx, message)
	if err != nil && !errors.Is(err, ilink.ErrRefused) { // a refusal can outlast the upload
		c.swapUpload(message.To, upload{sendID: out.ID, media: message.Media})
	}
	return id, err
}

func (c *Channel) swapUpload(user string, next upload) (last upload) {
	c.mu.Lock()
	defer c.mu.Unlock()
	last, c.uploads[user] = c.uploads[user], next
	return last
}

func (c *Channel) upload(ctx context.Context, out chat.Outgoing) (*ilink.Media, error) {
	name := cmp.Or(out.Name, filepath.Base(out.Path))
	info, err := os.Stat(out.Path) // before Open, which would wait on a pipe
	switch {
	case err != nil:
		return nil, fmt.Errorf("%w: %w", chat.ErrRejected, err)
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%w: %s is not a file", chat.ErrRejected, name)
	case info.Size() > maxFileBytes:
		return nil, fmt.Errorf("%w: %s is larger than the %d MiB that WeChat takes", chat.ErrRejected, name, maxFileBytes>>20)
	}
	f, err := os.Open(out.Path)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", chat.ErrRejected, err)
	}
	defer f.Close()
	kind := kindOf(filetype.Read(f))
	return c.client.Upload(ctx, ilink.Upload{To: out.To.ID, Kind: kind, Name: name, Content: f, Size: info.Size()})
}

// Download implements [chat.Downloader]. Only files come with a name; the rest
// are named by their content, such as "voice.silk".
func (c *Channel) Download(ctx context.Context, a chat.Attachment, w io.Writer) (string, error) {
	var media ilink.Media
	if json.Unmarshal([]byte(a.Ref), &media) != nil {
		return "", errors.New("the attachment is not one of WeChat's")
	}
	var head filetype.Head
	if err := c.client.Download(ctx, media, io.MultiWriter(&head, w)); err != nil {
		return "", err
	}
	// WeChat's own labels are unreliable: it calls SILK audio Speex.
	extension := cmp.Or(filetype.Of(head).Extension, ".bin")
	return cmp.Or(a.Name, string(a.Kind)+extension), nil
}

// kindOf returns the kind as which a file is best sent.
func kindOf(t filetype.Type) ilink.Kind {
	switch {
	case t.IsWebImage():
		return ilink.Image
	case t.Media == "video/mp4", t.Media == "video/quicktime", t.Media == "video/x-m4v":
		return ilink.Video
	}
	return ilink.File
}
