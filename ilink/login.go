package ilink

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"wegate/internal/util/redact"
)

const (
	maxKnownTokens = 10
	maxLinkBytes   = 2000 // fits a QR code
)

// QR is one QR code that waits to be scanned.
type QR struct {
	Link string // the text to show as a QR code

	handle string
	base   string // the server that knows how the scan is going
}

// LoginStatus is how far a scan has come. A value that is not listed here is
// the server's own, and is best treated as LoginWaiting.
type LoginStatus string

// The statuses.
const (
	LoginWaiting LoginStatus = "wait"
	// LoginScanned also says that a code which was just sent is right.
	LoginScanned LoginStatus = "scaned"
	// LoginNeedsCode asks for the digits on the phone. After a code, it says
	// that the code was wrong.
	LoginNeedsCode LoginStatus = "need_verifycode"
	// LoginBlocked follows too many wrong codes, and calls for a new QR.
	LoginBlocked LoginStatus = "verify_code_blocked"
	// LoginExpired calls for a new QR.
	LoginExpired LoginStatus = "expired"
	// LoginAlreadyLinked says that one of the known tokens is this user's.
	LoginAlreadyLinked LoginStatus = "binded_redirect"
	LoginConfirmed     LoginStatus = "confirmed"

	loginRedirected LoginStatus = "scaned_but_redirect"
)

// Account is what a confirmed login gives.
type Account struct {
	Token   string
	BotID   string // may change with each login; cursors belong to it
	UserID  string // who scanned
	BaseURL string
}

// NewQR starts a login. knownTokens are the tokens already held, newest first.
func (c *Client) NewQR(ctx context.Context, knownTokens []string) (*QR, error) {
	const op = "get_bot_qrcode"
	body := struct {
		Tokens []string `json:"local_token_list"`
	}{append([]string{}, knownTokens[:min(len(knownTokens), maxKnownTokens)]...)}
	var resp struct {
		status
		Handle string `json:"qrcode"`
		Link   string `json:"qrcode_img_content"`
	}
	if err := c.call(ctx, request{op: op, query: "bot_type=3", body: body, anonymous: true}, &resp); err != nil {
		if e, ok := errors.AsType[*Error](err); ok && e.Message != "" {
			e.Message = resp.ErrMsg
			for _, token := range body.Tokens {
				e.Message = redact.Remove(e.Message, token)
			}
			e.Message = c.scrub(e.Message)
		}
		return nil, err
	}
	if resp.Handle == "" || resp.Link == "" || len(resp.Link) > maxLinkBytes {
		return nil, c.failed(op, fmt.Errorf("%w: it has no QR code", ErrBadLogin))
	}
	return &QR{Link: resp.Link, handle: resp.Handle, base: c.baseURL()}, nil
}

// PollQR waits up to about half a minute for news of a scan, and follows the
// scan to another data centre. code is the digits on the phone, once they have
// been asked for. The Account is set only with LoginConfirmed.
func (c *Client) PollQR(ctx context.Context, qr *QR, code string) (LoginStatus, Account, error) {
	const op = "get_qrcode_status"
	query := url.Values{"qrcode": {qr.handle}}
	if code != "" {
		query.Set("verify_code", code)
	}
	var resp struct {
		status
		Status  LoginStatus `json:"status"`
		Host    string      `json:"redirect_host"`
		Token   string      `json:"bot_token"`
		BotID   string      `json:"ilink_bot_id"`
		UserID  string      `json:"ilink_user_id"`
		BaseURL string      `json:"baseurl"`
	}
	err := c.call(ctx, request{op: op, query: query.Encode(), base: qr.base, anonymous: true, timeout: longPollTimeout}, &resp)
	if _, coded := errors.AsType[*Error](err); coded && resp.Status != "" {
		err = nil // as in Tencent's client, a status counts whatever code comes with it
	}
	switch {
	case heldTooLong(ctx, err):
		return LoginWaiting, Account{}, nil
	case err != nil:
		return "", Account{}, err
	case strings.Contains(string(resp.Status), string(LoginNeedsCode)):
		return LoginNeedsCode, Account{}, nil
	case resp.Status == loginRedirected:
		if scheme, _, _ := strings.Cut(qr.base, "://"); resp.Host != "" {
			qr.base = scheme + "://" + resp.Host
		}
		return LoginScanned, Account{}, nil
	case resp.Status != LoginConfirmed:
		return cmp.Or(resp.Status, LoginWaiting), Account{}, nil
	}
	account := Account{Token: resp.Token, BotID: resp.BotID, UserID: resp.UserID, BaseURL: cmp.Or(resp.BaseURL, c.baseURL())}
	if err := c.checkAccount(account); err != nil {
		return "", Account{}, c.failed(op, err)
	}
	return LoginConfirmed, account, nil
}

func (c *Client) checkAccount(a Account) error {
	base, err := url.Parse(a.BaseURL)
	switch {
	case a.Token == "":
		return fmt.Errorf("%w: it has no bot_token", ErrBadLogin)
	case a.BotID == "":
		return fmt.Errorf("%w: it has no ilink_bot_id", ErrBadLogin)
	case a.UserID == "":
		return fmt.Errorf("%w: it has no ilink_user_id", ErrBadLogin)
	case err != nil || base.Host == "" || base.Scheme != "https" && !strings.HasPrefix(c.baseURL(), base.Scheme+"://"):
		return fmt.Errorf("%w: its baseurl is no https address", ErrBadLogin)
	}
	return nil
}
