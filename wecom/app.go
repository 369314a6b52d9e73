package wecom

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"wegate/internal/util/i18n"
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
	agentID int64
	corp    *corp
	quota   quota // WeCom drops the excess without a word
}

// NewApp checks the form of cfg. It makes no request.
func NewApp(cfg AppConfig) (*App, error) {
	if cfg.CorpID == "" || cfg.AgentID <= 0 || cfg.Secret == "" || cfg.Token == "" {
		return nil, i18n.Errorf(sayAppIncomplete)
	}
	corp, err := newCorp(credentials{cfg.CorpID, cfg.Secret, cfg.Token, cfg.AESKey}, newAPI(cfg.BaseURL, cfg.HTTPClient))
	if err != nil {
		return nil, err
	}
	return &App{agentID: cfg.AgentID, corp: corp, quota: quota{perMinute: 30, perHour: 1000}}, nil
}

// Check tries the credentials and this machine's address, and sends nothing.
func (a *App) Check(ctx context.Context) error {
	return a.corp.do(ctx, call{path: "agent/get", query: url.Values{"agentid": {strconv.FormatInt(a.agentID, 10)}}}, nil)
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
	s.AgentID = a.agentID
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
	err := a.corp.do(ctx, call{path: "message/send", query: url.Values{}, json: s}, &result)
	if err == nil && result.Invalid+result.Unlicensed != "" {
		return refusal("message/send", codeNoRecipient, s.To+" is unknown or has no licence")
	}
	return err
}

// Upload stores f with WeCom for three days.
func (a *App) Upload(ctx context.Context, f File) (Media, error) { return a.corp.upload(ctx, f) }

// Download streams m to w and returns its name, which is untrusted.
func (a *App) Download(ctx context.Context, m Media, w io.Writer) (name string, err error) {
	return a.corp.download(ctx, m, w)
}
