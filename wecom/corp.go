package wecom

import (
	"context"
	"encoding/base64"
	"errors"
	"io"
	"net/url"
	"strings"

	"wegate/internal/util/i18n"
)

// credentials are those of a self-built app, which also serve for the
// customer-service accounts that it manages.
type credentials struct{ corpID, secret, token, aesKey string }

// corp is a company's API as one app may use it: access tokens, media and callbacks.
type corp struct {
	credentials
	api    api
	tokens *tokens
}

func newCorp(cred credentials, api api) (*corp, error) {
	key, err := base64.StdEncoding.DecodeString(cred.aesKey + "=")
	if err != nil || len(key) != 32 || len(cred.aesKey) != 43 {
		return nil, i18n.Errorf(sayBadAESKey)
	}
	return &corp{credentials: cred, api: api, tokens: newTokens(api, cred)}, nil
}

func (c *corp) upload(ctx context.Context, f File) (Media, error) {
	return f.upload(func(kind MediaKind) (string, error) {
		var uploaded mediaID
		err := c.do(ctx, call{path: "media/upload", query: url.Values{"type": {string(kind)}}, file: &f}, &uploaded)
		return uploaded.ID, err
	})
}

func (c *corp) download(ctx context.Context, m Media, w io.Writer) (name string, err error) {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	err = c.authorised(ctx, call{path: "media/get", query: url.Values{"media_id": {m.ID}}}, func(req call) error {
		resp, err := c.api.open(ctx, req)
		if err != nil {
			return err
		}
		defer resp.Body.Close()
		// An error comes with status 200 too. It cannot be told by its body,
		// since a user may send a JSON file, but only a file has a disposition.
		disposition := resp.Header.Get("Content-Disposition")
		if kind := resp.Header.Get("Content-Type"); disposition == "" && (strings.Contains(kind, "json") || strings.HasPrefix(kind, "text/")) {
			if err := req.decode(resp.Body, nil); err != nil {
				return err
			}
			return errors.New("wecom media/get: the answer holds no file")
		}
		name = downloadName(disposition)
		if err := copyDownload(w, resp.Body); err != nil {
			return transportError(req.path, err, req.secret)
		}
		return nil
	})
	return name, err
}

func (c *corp) do(ctx context.Context, req call, result any) error {
	return c.authorised(ctx, req, func(req call) error { return c.api.do(ctx, req, result) })
}

// authorised runs req with the access token, and once more with a new one if
// WeCom has revoked it.
func (c *corp) authorised(ctx context.Context, req call, run func(call) error) (err error) {
	for range 2 {
		if req.secret, err = c.tokens.get(ctx, req.secret); err != nil {
			return err
		}
		req.query.Set("access_token", req.secret)
		if err = run(req); !hasCode(err, codeTokenInvalid) && !hasCode(err, codeTokenExpired) {
			break
		}
	}
	return err
}
