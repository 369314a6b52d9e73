package wecom

import (
	"context"
	"encoding/xml"
	"errors"
	"io"
	"net/http"
	"net/url"
	"time"

	"wegate/internal/util/i18n"
)

// The rules of a customer-service account.
const (
	// MaxKFSends is how many messages may follow a customer's last one, within 48 hours.
	MaxKFSends = 5
	// KFTokenLife is how long the token in a callback is good for [KF.Sync].
	KFTokenLife = 10 * time.Minute
)

// KFConfig describes a customer-service account (微信客服), and the self-built
// app that manages it.
type KFConfig struct {
	CorpID, Secret string
	// Token and AESKey (EncodingAESKey) protect the callbacks.
	Token, AESKey string
	OpenKFID      string

	BaseURL    string       // default: WeCom's
	HTTPClient *http.Client // default: http.DefaultClient
}

// KF is a customer-service account, to which people write from personal WeChat.
// [KF.Handler] hears that there are messages, and [KF.Sync] fetches them.
type KF struct {
	id   string
	corp *corp
}

// NewKF checks the form of cfg. It makes no request.
func NewKF(cfg KFConfig) (*KF, error) {
	if cfg.CorpID == "" || cfg.Secret == "" || cfg.Token == "" || cfg.OpenKFID == "" {
		return nil, i18n.Errorf(sayKFIncomplete)
	}
	corp, err := newCorp(credentials{cfg.CorpID, cfg.Secret, cfg.Token, cfg.AESKey}, newAPI(cfg.BaseURL, cfg.HTTPClient))
	if err != nil {
		return nil, err
	}
	return &KF{id: cfg.OpenKFID, corp: corp}, nil
}

// Handler answers WeCom's URL verification and its callbacks. When the account
// has news it calls signal, which must not block, with a token for [KF.Sync].
// Other callbacks are acknowledged and dropped. The reason for each refused
// request goes to refused, not to the caller.
func (k *KF) Handler(signal func(token string), refused func(error)) http.Handler {
	return k.corp.handler(func(_ context.Context, plain []byte) (int, error) {
		var callback struct {
			Event, Token string
			OpenKFID     string `xml:"OpenKfId"`
		}
		if xml.Unmarshal(plain, &callback) != nil {
			return http.StatusBadRequest, errors.New("the decrypted message is not WeCom's XML")
		}
		if callback.Event == "kf_msg_or_event" && callback.OpenKFID == k.id {
			signal(callback.Token)
		}
		return http.StatusOK, nil
	}, refused)
}

// kfAccount is an entry of kf/account/list.
type kfAccount struct {
	ID      string `json:"open_kfid"`
	Name    string `json:"name"`
	Managed bool   `json:"manage_privilege"`
}

// Check tries the credentials and this machine's address, and that the app
// manages the account. It sends nothing, and takes no message.
func (k *KF) Check(ctx context.Context) error {
	accounts, err := k.accounts(ctx)
	if err != nil {
		return err
	}
	var others []string
	for _, a := range accounts {
		switch {
		case a.ID != k.id:
			others = append(others, a.ID+" ("+a.Name+")")
		case a.Managed:
			return nil
		default:
			return i18n.Errorf(sayNotManaged, ErrSetup, a.Name, sayUnmanaged.With())
		}
	}
	return i18n.Errorf(sayNoSuchAccount, ErrSetup, k.id, others)
}

func (k *KF) accounts(ctx context.Context) (all []kfAccount, err error) {
	const pageSize, most = 100, 5000 // WeCom's limits
	for offset := 0; offset < most; offset += pageSize {
		request := struct {
			Offset int `json:"offset"`
			Limit  int `json:"limit"`
		}{offset, pageSize}
		var page struct {
			Accounts []kfAccount `json:"account_list"`
		}
		if err := k.corp.do(ctx, call{path: "kf/account/list", query: url.Values{}, json: request}, &page); err != nil {
			return nil, err
		}
		all = append(all, page.Accounts...)
		if len(page.Accounts) < pageSize {
			break
		}
	}
	return all, nil
}

// Link returns an address that opens the chat in WeChat, for anyone who has it.
func (k *KF) Link(ctx context.Context) (string, error) {
	request := struct {
		ID string `json:"open_kfid"`
	}{k.id}
	var result struct {
		URL string `json:"url"`
	}
	err := k.corp.do(ctx, call{path: "kf/add_contact_way", query: url.Values{}, json: request}, &result)
	return result.URL, err
}

type kfSend struct {
	To      string   `json:"touser"`
	Account string   `json:"open_kfid"`
	ID      string   `json:"msgid"`
	Type    string   `json:"msgtype"`
	Text    *content `json:"text,omitempty"`
	mediaBody
}

// SendText sends up to [MaxAppText] bytes of plain text to a customer. The id
// has at most 32 letters, digits, - and _, and a send whose id WeCom has seen
// succeeds without being shown again. Success is not delivery: see [KFPage].
func (k *KF) SendText(ctx context.Context, customer, text, id string) error {
	if err := checkText(text, MaxAppText); err != nil {
		return err
	}
	return k.send(ctx, kfSend{To: customer, ID: id, Type: "text", Text: &content{text}})
}

// SendMedia is [KF.SendText] for what [KF.Upload] returned.
func (k *KF) SendMedia(ctx context.Context, customer string, m Media, id string) error {
	return k.send(ctx, kfSend{To: customer, ID: id, Type: string(m.Kind), mediaBody: newMediaBody(m)})
}

func (k *KF) send(ctx context.Context, s kfSend) error {
	s.Account = k.id
	err := k.corp.do(ctx, call{path: "kf/send_msg", query: url.Values{}, json: s}, nil)
	if hasCode(err, codeRepeatedID) {
		return nil
	}
	return err
}

// Upload stores f with WeCom for three days.
func (k *KF) Upload(ctx context.Context, f File) (Media, error) { return k.corp.upload(ctx, f) }

// Download streams m to w and returns its name, which is untrusted.
func (k *KF) Download(ctx context.Context, m Media, w io.Writer) (name string, err error) {
	return k.corp.download(ctx, m, w)
}
