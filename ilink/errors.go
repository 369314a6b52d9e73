package ilink

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"wegate/internal/util/redact"
)

// What an error from a Client can be, by [errors.Is]. Any other is a passing fault.
var (
	// ErrStaleToken means that only a new login helps.
	ErrStaleToken = errors.New("the login is no longer valid")
	// ErrBadCursor means that polling must start again from an empty cursor.
	ErrBadCursor = errors.New("the cursor was rejected")
	// ErrRefused is one answer for a spent budget, a closed 24-hour window, a
	// throttle and a text that is too long. The user's next message lifts the first two.
	ErrRefused = errors.New("refused for now")
	// ErrInvalid means that the same request will never succeed.
	ErrInvalid = errors.New("the request is invalid")
	// ErrAddress means that a media address is on neither the CDN nor Tencent's hosts.
	ErrAddress = errors.New("the media address is not WeChat's")
	// ErrCorrupt means that media has a wrong key or damaged content.
	ErrCorrupt = errors.New("the file cannot be decrypted")
	// ErrTooLarge means that media is larger than MaxMediaBytes.
	ErrTooLarge = errors.New("the file is too large")
	// ErrBadLogin means that the server's answer to a login cannot be used.
	ErrBadLogin = errors.New("unusable login answer")
)

const (
	codeRefused    = -2
	codeBadCursor  = -3
	codeStaleToken = -14

	maxErrorRunes = 200
)

// Error is a failure that the server reported.
type Error struct {
	Op         string // the call, such as "sendmessage"
	Code       int    // ret or errcode; 0 if HTTPStatus is set
	HTTPStatus int
	Message    string
}

func (e *Error) Error() string {
	what := fmt.Sprintf("code %d", e.Code)
	if e.HTTPStatus != 0 {
		what = fmt.Sprintf("HTTP %d", e.HTTPStatus)
	}
	if e.Message != "" {
		what += fmt.Sprintf(" %q", e.Message)
	}
	return "ilink " + e.Op + ": " + what
}

// Unwrap returns the error of this package that e amounts to, if any.
func (e *Error) Unwrap() error {
	switch e.Code {
	case codeStaleToken:
		return ErrStaleToken
	case codeBadCursor:
		if e.Op == opPoll {
			return ErrBadCursor
		}
	case codeRefused:
		// Only its wording tells a malformed request from the other refusals.
		if m := strings.ToLower(e.Message); strings.Contains(m, "invalid argument") || strings.HasSuffix(m, "_id required") {
			return ErrInvalid
		}
		return ErrRefused
	}
	onCDN := e.Op == opUpload || e.Op == opDownload
	if onCDN && e.HTTPStatus/100 == 4 && e.HTTPStatus != http.StatusRequestTimeout && e.HTTPStatus != http.StatusTooManyRequests {
		return ErrInvalid
	}
	return nil
}

// failed names the call in err, and removes the address, whose query is secret.
func (c *Client) failed(op string, err error) error {
	if e, ok := errors.AsType[*url.Error](err); ok {
		err = e.Err
	}
	if c.Token != "" && strings.Contains(err.Error(), c.Token) {
		err = errors.New(c.scrub(err.Error()))
	}
	return fmt.Errorf("ilink %s: %w", op, err)
}

// scrub makes the server's own words fit for an error.
func (c *Client) scrub(message string) string {
	return fmt.Sprintf("%.*s", maxErrorRunes, redact.Remove(message, c.Token))
}
