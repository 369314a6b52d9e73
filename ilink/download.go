package ilink

import (
	"bufio"
	"context"
	"crypto/aes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
)

// Download streams the decrypted content of m to w, in constant memory. Padding
// and checksum can only be checked at the end, so after an error discard what
// was written. Links expire: download soon after the message arrives.
func (c *Client) Download(ctx context.Context, m Media, w io.Writer) error {
	key, err := m.key()
	if err != nil {
		return c.failed(opDownload, err)
	}
	ctx, dog := watch(ctx)
	defer dog.stop()
	body, err := c.open(ctx, m)
	if err != nil {
		return err
	}
	defer body.Close()
	src := dog.reader(http.MaxBytesReader(nil, body, sealedSize(MaxMediaBytes)))
	if key == nil {
		_, err = io.Copy(w, src)
	} else {
		err = c.decrypt(w, src, key, strings.ToLower(m.MD5))
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		err = ErrTooLarge
	}
	if err != nil {
		return c.failed(opDownload, err)
	}
	return nil
}

func (c *Client) open(ctx context.Context, m Media) (body io.ReadCloser, err error) {
	address := m.URL
	if address == "" && m.Param != "" {
		address = c.cdnURL() + "/download?encrypted_query_param=" + url.QueryEscape(m.Param)
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil || address == "" {
		return nil, c.failed(opDownload, fmt.Errorf("%w: it is missing or malformed", ErrAddress))
	}
	var length int64
	err = persist(ctx, func() error {
		resp, err := c.cdnDo(opDownload, req) //nolint:bodyclose // the caller does
		if err == nil {
			body, length = resp.Body, resp.ContentLength
		}
		return err
	})
	if length > sealedSize(MaxMediaBytes) {
		_ = body.Close()
		return nil, c.failed(opDownload, ErrTooLarge)
	}
	return body, err
}

// decrypt prefers the key that has opened the same ciphertext before.
func (c *Client) decrypt(w io.Writer, src io.Reader, key []byte, md5 string) error {
	ahead := bufio.NewReaderSize(src, aes.BlockSize)
	first, err := ahead.Peek(aes.BlockSize)
	if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	file := fingerprint{md5: md5}
	copy(file.firstBlock[:], first)
	if known := c.keys.find(file); known != nil {
		key = known
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return err
	}
	if err := unseal(w, ahead, block, md5); err != nil {
		return err
	}
	if md5 != "" {
		c.keys.add(file, key)
	}
	return nil
}
