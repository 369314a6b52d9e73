package wecom

import (
	"context"
	"crypto/subtle"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/silenceper/wechat/v2/util"
)

const (
	maxCallback = 256 << 10 // bytes
	// maxClockGap bounds how long a recorded callback can be replayed. WeCom's
	// own retries all come within a minute.
	maxClockGap = 5 * time.Minute
)

// acceptFunc takes the decrypted XML of a callback. With an error it returns
// the HTTP status by which to refuse it.
type acceptFunc func(ctx context.Context, plain []byte) (status int, err error)

// handler answers WeCom's URL verification, and gives accept each callback that
// is genuine and fresh.
func (c *corp) handler(accept acceptFunc, refused func(error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		status, err := http.StatusMethodNotAllowed, errors.New("a callback is a GET or a POST")
		switch r.Method {
		case http.MethodGet:
			status, err = c.verifyURL(w, r.URL.Query())
		case http.MethodPost:
			status, err = c.deliver(w, r, accept)
		}
		if err != nil {
			refused(err)
			http.Error(w, http.StatusText(status), status)
		}
	})
}

func (c *corp) verifyURL(w http.ResponseWriter, query url.Values) (status int, err error) {
	// Base64 has no spaces: one is a "+" that a proxy decoded.
	echo, err := c.unseal(query, strings.ReplaceAll(query.Get("echostr"), " ", "+"))
	if err != nil {
		return http.StatusForbidden, err
	}
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	_, _ = w.Write(echo)
	return http.StatusOK, nil
}

func (c *corp) deliver(w http.ResponseWriter, r *http.Request, accept acceptFunc) (status int, err error) {
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxCallback))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return http.StatusRequestEntityTooLarge, fmt.Errorf("the body is larger than %d KB", maxCallback>>10)
	}
	var envelope struct{ Encrypt string } // the only field that is signed
	if err != nil || xml.Unmarshal(body, &envelope) != nil {
		return http.StatusBadRequest, errors.New("the body is not WeCom's XML")
	}
	plain, err := c.unseal(r.URL.Query(), envelope.Encrypt)
	if err != nil {
		return http.StatusForbidden, err
	}
	return accept(r.Context(), plain)
}

// unseal checks a callback's signature and age, and only then decrypts it.
func (c *corp) unseal(query url.Values, sealed string) ([]byte, error) {
	timestamp := query.Get("timestamp")
	want := util.Signature(c.token, timestamp, query.Get("nonce"), sealed)
	if subtle.ConstantTimeCompare([]byte(want), []byte(query.Get("msg_signature"))) != 1 {
		return nil, errors.New("the signature is wrong: if the request came from WeCom, the Token differs from the admin console's")
	}
	seconds, err := strconv.ParseInt(timestamp, 10, 64)
	if err != nil || time.Since(time.Unix(seconds, 0)).Abs() > maxClockGap {
		return nil, fmt.Errorf("the timestamp is more than %v from now: the request is a replay, or this machine's clock is wrong", maxClockGap)
	}
	_, plain, err := util.DecryptMsg(c.corpID, sealed, c.aesKey)
	if err != nil {
		return nil, errors.New("it cannot be decrypted: the EncodingAESKey or 企业ID differs from the admin console's")
	}
	return plain, nil
}
