package wecom

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
)

const maxWebhookImage = 2 << 20

// WebhookConfig describes a group's webhook (消息推送, formerly 群机器人).
type WebhookConfig struct {
	Key        string       // the key, or the whole webhook address that holds it
	BaseURL    string       // default: WeCom's
	HTTPClient *http.Client // default: http.DefaultClient
}

// Webhook posts to one group. WeCom cannot recognise a repeated post, so one
// that is sent again after a broken connection may be shown twice.
type Webhook struct {
	key   string
	api   api
	quota quota
}

// NewWebhook returns a client. It makes no request.
func NewWebhook(cfg WebhookConfig) *Webhook {
	if u, err := url.Parse(cfg.Key); err == nil && u.Query().Has("key") {
		cfg.Key = u.Query().Get("key")
	}
	return &Webhook{key: cfg.Key, api: newAPI(cfg.BaseURL, cfg.HTTPClient), quota: quota{perMinute: 20, perHour: 20 * 60}}
}

type webhookPost struct {
	Type     string        `json:"msgtype"`
	Markdown *content      `json:"markdown_v2,omitempty"`
	Image    *webhookImage `json:"image,omitempty"`
	File     *mediaID      `json:"file,omitempty"`
}

type webhookImage struct {
	Data []byte `json:"base64"`
	MD5  string `json:"md5"`
}

// SendMarkdown posts up to [MaxWebhookText] bytes, in the dialect that has
// tables and code blocks and cannot mention anyone.
func (w *Webhook) SendMarkdown(ctx context.Context, text string) error {
	if err := checkText(text, MaxWebhookText); err != nil {
		return err
	}
	return w.post(ctx, webhookPost{Type: "markdown_v2", Markdown: &content{text}})
}

// SendFile posts a picture or a file.
func (w *Webhook) SendFile(ctx context.Context, f File) error {
	if err := f.check(); err != nil {
		return err
	}
	if f.isImage(maxWebhookImage) {
		return w.sendImage(ctx, f)
	}
	var uploaded mediaID
	query := url.Values{"key": {w.key}, "type": {string(KindFile)}}
	if err := w.api.do(ctx, call{path: "webhook/upload_media", query: query, secret: w.key, file: &f}, &uploaded); err != nil {
		return err
	}
	return w.post(ctx, webhookPost{Type: "file", File: &uploaded})
}

func (w *Webhook) sendImage(ctx context.Context, f File) (err error) {
	var image webhookImage
	if image.MD5, err = f.checksum(); err == nil {
		image.Data, err = io.ReadAll(f.reader())
	}
	if err != nil {
		return fmt.Errorf("read %q: %w", f.Name, err)
	}
	return w.post(ctx, webhookPost{Type: "image", Image: &image})
}

func (w *Webhook) post(ctx context.Context, p webhookPost) error {
	if err := w.quota.wait(ctx, ""); err != nil {
		return err
	}
	return w.api.do(ctx, call{path: "webhook/send", query: url.Values{"key": {w.key}}, secret: w.key, json: p}, nil)
}
