package wecom

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/textproto"
	"net/url"
	"strings"
	"time"

	"github.com/silenceper/wechat/v2/util"

	"wegate/internal/util/i18n"
)

// DefaultBaseURL is where WeCom serves apps, webhooks and customer service.
const DefaultBaseURL = "https://qyapi.weixin.qq.com"

const (
	callTimeout     = 20 * time.Second
	transferTimeout = 5 * time.Minute
	maxAnswer       = 1 << 20 // bytes of JSON
)

// api calls WeCom's HTTP API. The HTTP helpers of silenceper/wechat share one
// global client and read without a limit, so only its types and cryptography
// are used.
type api struct {
	base   string // ends in /cgi-bin/
	client *http.Client
}

func newAPI(base string, client *http.Client) api {
	base = strings.TrimRight(cmp.Or(base, DefaultBaseURL), "/")
	return api{strings.TrimSuffix(base, "/cgi-bin") + "/cgi-bin/", cmp.Or(client, http.DefaultClient)}
}

// call is one request. With neither json nor file it is a GET.
type call struct {
	path   string
	query  url.Values
	secret string // the credential in query
	json   any
	file   *File

	maxAnswer int64 // bytes; zero for the usual limit
}

// do makes the call and decodes its answer into result, unless that is nil.
func (a api) do(ctx context.Context, c call, result any) error {
	timeout := callTimeout
	if c.file != nil {
		timeout = transferTimeout
	}
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	resp, err := a.open(ctx, c)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	return c.decode(resp.Body, result)
}

// open returns a response with status 200.
func (a api) open(ctx context.Context, c call) (*http.Response, error) {
	req, err := c.request(ctx, a.base+c.path+"?"+c.query.Encode())
	if err != nil {
		return nil, transportError(c.path, err, c.secret)
	}
	resp, err := a.client.Do(req)
	if err != nil {
		return nil, transportError(c.path, err, c.secret)
	}
	if resp.StatusCode != http.StatusOK {
		_ = resp.Body.Close()
		return nil, fmt.Errorf("wecom %s: HTTP status %d", c.path, resp.StatusCode)
	}
	return resp, nil
}

func (c call) request(ctx context.Context, address string) (*http.Request, error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil || c.json == nil && c.file == nil {
		return req, err
	}
	req.Method = http.MethodPost
	if c.file != nil {
		return req, attachFile(req, *c.file)
	}
	body, err := marshal(c.json)
	req.Header.Set("Content-Type", "application/json; charset=utf-8")
	req.Body, req.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	return req, err
}

// attachFile makes f the request's multipart body without reading it into memory.
func attachFile(req *http.Request, f File) error {
	var frame bytes.Buffer
	form := multipart.NewWriter(&frame)
	_, err := form.CreatePart(textproto.MIMEHeader{
		"Content-Disposition": {fmt.Sprintf(`form-data; name="media"; filename="%s"; filelength=%d`, f.shownName(), f.Size)},
		"Content-Type":        {"application/octet-stream"},
	})
	if err != nil {
		return err
	}
	head := int64(frame.Len())
	err = form.Close()
	req.Header.Set("Content-Type", form.FormDataContentType())
	req.ContentLength = int64(frame.Len()) + f.Size
	req.Body = io.NopCloser(io.MultiReader(io.LimitReader(&frame, head), f.reader(), &frame))
	return err
}

func (c call) decode(body io.Reader, result any) error {
	data, err := io.ReadAll(io.LimitReader(body, cmp.Or(c.maxAnswer, maxAnswer)))
	if err != nil {
		return transportError(c.path, err, c.secret)
	}
	data = escapeControls(data) // or one customer's pasted log would spoil a whole page of messages
	// A proxy's "{}" must not pass for success.
	const absent = -1 << 31
	status := util.CommonError{ErrCode: absent}
	if json.Unmarshal(data, &status) != nil || status.ErrCode == absent {
		return i18n.Errorf(sayNotJSON, c.path)
	}
	if err := refusal(c.path, int(status.ErrCode), status.ErrMsg, c.secret); err != nil || result == nil {
		return err
	}
	if err := json.Unmarshal(data, result); err != nil {
		return fmt.Errorf("wecom %s: %w", c.path, err)
	}
	return nil
}

// marshal leaves <, > and & alone, because WeCom may refuse \u escapes.
func marshal(v any) ([]byte, error) {
	var buf bytes.Buffer
	enc := json.NewEncoder(&buf)
	enc.SetEscapeHTML(false)
	err := enc.Encode(v)
	return bytes.TrimSuffix(buf.Bytes(), []byte("\n")), err
}
