package wecom

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"
)

// DuplicateWindow is how long WeCom recognises a repeated send by an app.
const DuplicateWindow = 10 * time.Minute

// AppConfig describes a self-built app (自建应用).
type AppConfig struct {
	CorpID  string
	AgentID int64
	Secret  string
	// Token and AESKey (EncodingAESKey) protect the callbacks.
	Token, AESKey string

	BaseURL    string       // default: WeCom's
	HTTPClient *http.Client // default: http.DefaultClient
}

// App sends through WeCom's API, and receives through [App.Handler].
type App struct {
	cfg    AppConfig
	api    api
	tokens *tokens
	quota  quota // WeCom drops the excess without a word
}

// NewApp checks the form of cfg. It makes no request.
func NewApp(cfg AppConfig) (*App, error) {
	if cfg.CorpID == "" || cfg.AgentID <= 0 || cfg.Secret == "" || cfg.Token == "" {
		return nil, errors.New("an app needs its 企业ID, AgentId, Secret and Token: copy them from the WeCom admin console")
	}
	if key, err := base64.StdEncoding.DecodeString(cfg.AESKey + "="); err != nil || len(key) != 32 || len(cfg.AESKey) != 43 {
		return nil, errors.New("an EncodingAESKey is 43 letters and digits: copy it again from 接收消息 on the app's page")
	}
	api := newAPI(cfg.BaseURL, cfg.HTTPClient)
	return &App{cfg: cfg, api: api, tokens: newTokens(api, cfg), quota: quota{perMinute: 30, perHour: 1000}}, nil
}

// Check tries the credentials and this machine's address, and sends nothing.
func (a *App) Check(ctx context.Context) error {
	return a.do(ctx, call{path: "agent/get", query: url.Values{"agentid": {strconv.FormatInt(a.cfg.AgentID, 10)}}}, nil)
}

type appSend struct {
	To      string   `json:"touser"`
	AgentID int64    `json:"agentid"`
	Type    string   `json:"msgtype"`
	Text    *content `json:"text,omitempty"`
	mediaBody

	// WeCom compares whole requests, so Once, which it otherwise ignores, tells
	// a retry from a second message with the same words.
	Once           string `json:"client_id,omitempty"`
	DuplicateCheck int    `json:"enable_duplicate_check,omitempty"`
	CheckSeconds   int    `json:"duplicate_check_interval,omitempty"`
}

// SendText sends up to [MaxAppText] bytes of plain text to one user. Unless
// once is empty, the same call within [DuplicateWindow] is shown only once.
func (a *App) SendText(ctx context.Context, user, text, once string) error {
	if err := checkText(text, MaxAppText); err != nil {
		return err
	}
	return a.send(ctx, appSend{To: user, Type: "text", Text: &content{text}, Once: once})
}

// SendMedia is [App.SendText] for what [App.Upload] returned.
func (a *App) SendMedia(ctx context.Context, user string, m Media, once string) error {
	return a.send(ctx, appSend{To: user, Type: string(m.Kind), mediaBody: newMediaBody(m), Once: once})
}

func (a *App) send(ctx context.Context, s appSend) error {
	if s.To == "" || strings.Contains(s.To, "|") || strings.EqualFold(strings.TrimSpace(s.To), "@all") {
		return fmt.Errorf("%w: %q is not the id of one user", ErrRefused, s.To)
	}
	s.AgentID = a.cfg.AgentID
	if s.Once != "" {
		s.DuplicateCheck, s.CheckSeconds = 1, int(DuplicateWindow.Seconds())
	}
	if err := a.quota.wait(ctx, strings.ToLower(s.To)); err != nil {
		return err
	}
	var result struct {
		Invalid    string `json:"invaliduser"`
		Unlicensed string `json:"unlicenseduser"`
	}
	err := a.do(ctx, call{path: "message/send", query: url.Values{}, json: s}, &result)
	if err == nil && result.Invalid+result.Unlicensed != "" {
		return refusal("message/send", codeNoRecipient, s.To+" is unknown or has no licence")
	}
	return err
}

// Upload stores f with WeCom for three days.
func (a *App) Upload(ctx context.Context, f File) (Media, error) {
	return f.upload(func(kind MediaKind) (string, error) {
		var uploaded mediaID
		err := a.do(ctx, call{path: "media/upload", query: url.Values{"type": {string(kind)}}, file: &f}, &uploaded)
		return uploaded.ID, err
	})
}

// Download streams m to w and returns its name, which is untrusted.
func (a *App) Download(ctx context.Context, m Media, w io.Writer) (name string, err error) {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	err = a.authorised(ctx, call{path: "media/get", query: url.Values{"media_id": {m.ID}}}, func(c call) error {
		resp, err := a.api.open(ctx, c)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		// An error comes with status 200 too. It cannot be told by its body,
		// since a user may send a JSON file, but only a file has a disposition.
		disposition := resp.Header.Get("Content-Disposition")
		if kind := resp.Header.Get("Content-Type"); disposition == "" && (strings.Contains(kind, "json") || strings.HasPrefix(kind, "text/")) {
			if err := c.decode(resp.Body, nil); err != nil {
				return err
			}
			return errors.New("wecom media/get: the answer holds no file")
		}
		name = downloadName(disposition)
		if err := copyDownload(w, resp.Body); err != nil {
			return transportError(c.path, err, c.secret)
		}
		return nil
	})
	return name, err
}

func (a *App) do(ctx context.Context, c call, result any) error {
	return a.authorised(ctx, c, func(c call) error { return a.api.do(ctx, c, result) })
}

// authorised runs c with the access token, and once more with a new one if
// WeCom has revoked it.
func (a *App) authorised(ctx context.Context, c call, run func(call) error) (err error) {
	for range 2 {
		if c.secret, err = a.tokens.get(ctx, c.secret); err != nil {
			return err
		}
		c.query.Set("access_token", c.secret)
		if err = run(c); !hasCode(err, codeTokenInvalid) && !hasCode(err, codeTokenExpired) {
			break
		}
	}
	return err
}
