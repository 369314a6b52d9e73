package wecom

import (
	"context"
	"errors"
	"net/url"
	"time"
)

// usualTokenLife is assumed when an answer states none, as some relays' do. A
// token that ends sooner is refused, and then fetched again.
const usualTokenLife = 2 * time.Hour

// tokens caches an app's access token, with one fetch for all callers.
type tokens struct {
	api   api
	fetch call

	lock    chan struct{} // a mutex that a caller can give up on; guards the rest
	token   string
	renewAt time.Time
	// refused is final: WeCom blocks an address that keeps trying a wrong secret.
	refused error
}

func newTokens(api api, cred credentials) *tokens {
	query := url.Values{"corpid": {cred.corpID}, "corpsecret": {cred.secret}}
	return &tokens{api: api, fetch: call{path: "gettoken", query: query, secret: cred.secret}, lock: make(chan struct{}, 1)}
}

// get returns a token, fetching one if the cached one is old or is revoked.
func (t *tokens) get(ctx context.Context, revoked string) (string, error) {
	select {
	case t.lock <- struct{}{}:
		defer func() { <-t.lock }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	if t.refused != nil {
		return "", t.refused
	}
	if t.token != revoked && time.Now().Before(t.renewAt) {
		return t.token, nil
	}
	var result struct {
		Token   string `json:"access_token"`
		Seconds int32  `json:"expires_in"`
	}
	if err := t.api.do(ctx, t.fetch, &result); err != nil {
		if errors.Is(err, ErrCredentials) {
			t.refused = err
		}
		return "", err
	}
	life := time.Duration(result.Seconds) * time.Second
	if life <= 0 {
		life = usualTokenLife
	}
	t.token = result.Token
	t.renewAt = time.Now().Add(life / 10 * 9)
	return t.token, nil
}
