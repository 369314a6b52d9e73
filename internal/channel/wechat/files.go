package wechat

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"

	"wegate/ilink"
	"wegate/internal/chat"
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
	if message.Media = last.media; message.Media == nil {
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
	var head sniffer
	if _, err := io.Copy(&head, io.LimitReader(f, sniffBytes)); err != nil {
		return nil, fmt.Errorf("%w: %w", chat.ErrRejected, err)
	}
	kind, _ := head.format()
	return c.client.Upload(ctx, ilink.Upload{To: out.To.ID, Kind: kind, Name: name, Content: f, Size: info.Size()})
}

// Download implements [chat.Downloader]. Only files come with a name; the rest
// are named by their content, such as "voice.silk".
func (c *Channel) Download(ctx context.Context, a chat.Attachment, w io.Writer) (string, error) {
	var media ilink.Media
	if json.Unmarshal([]byte(a.Ref), &media) != nil {
		return "", errors.New("the attachment is not one of WeChat's")
	}
	var head sniffer
	if err := c.client.Download(ctx, media, io.MultiWriter(&head, w)); err != nil {
		return "", err
	}
	_, extension := head.format()
	return cmp.Or(a.Name, string(a.Kind)+extension), nil
}

const sniffBytes = 512

// sniffer keeps the start of what is written to it. WeChat's own labels are
// unreliable: it calls SILK audio Speex.
type sniffer []byte

func (s *sniffer) Write(p []byte) (int, error) {
	*s = append(*s, p[:min(len(p), sniffBytes-len(*s))]...)
	return len(p), nil
}

// format returns the kind as which the content is best sent, and its extension.
func (s *sniffer) format() (ilink.Kind, string) {
	head := []byte(*s)
	at := func(offset int, magic string) bool {
		return bytes.HasPrefix(head[min(offset, len(head)):], []byte(magic))
	}
	switch {
	case at(0, "#!SILK"), at(1, "#!SILK"):
		return ilink.File, ".silk"
	case at(0, "#!AMR"):
		return ilink.File, ".amr"
	case at(4, "ftypM4A"), at(4, "ftypM4B"):
		return ilink.File, ".m4a"
	case at(4, "ftyphei"), at(4, "ftypmif1"):
		return ilink.File, ".heic"
	case at(4, "ftypavi"):
		return ilink.File, ".avif"
	case at(4, "ftypqt"):
		return ilink.Video, ".mov"
	case at(4, "ftypiso"), at(4, "ftypmp4"), at(4, "ftypavc1"), at(4, "ftypM4V"):
		return ilink.Video, ".mp4"
	case at(0, "\xff\xfb"), at(0, "\xff\xf3"), at(0, "ID3"):
		return ilink.File, ".mp3"
	}
	switch http.DetectContentType(head) {
	case "image/jpeg":
		return ilink.Image, ".jpg"
	case "image/png":
		return ilink.Image, ".png"
	case "image/gif":
		return ilink.Image, ".gif"
	case "image/webp":
		return ilink.Image, ".webp"
	case "video/mp4":
		return ilink.Video, ".mp4"
	case "audio/wave":
		return ilink.File, ".wav"
	case "application/ogg":
		return ilink.File, ".ogg"
	}
	return ilink.File, ".bin"
}
