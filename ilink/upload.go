package ilink

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5" //nolint:gosec // the protocol's checksum
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
)

// Upload is a file to be put on the CDN.
type Upload struct {
	To      string // the user who is to get it
	Kind    Kind   // Image, Video or File; audio goes as a File
	Name    string
	Content io.ReaderAt // read at least twice
	Size    int64
}

// Upload encrypts a file and streams it to the CDN, in constant memory. The
// user sees nothing until the result is given to Send.
func (c *Client) Upload(ctx context.Context, u Upload) (*Media, error) {
	if u.Size < 0 || u.Size > MaxMediaBytes {
		return nil, c.failed(opUpload, ErrTooLarge)
	}
	digest := md5.New() //nolint:gosec // the protocol's checksum
	if _, err := io.CopyN(digest, io.NewSectionReader(u.Content, 0, u.Size), u.Size); err != nil {
		return nil, c.failed(opUpload, fmt.Errorf("reading the file: %w", err))
	}
	key := random(aes.BlockSize)
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, c.failed(opUpload, err)
	}
	m := &Media{
		Kind: u.Kind, Name: u.Name, Size: u.Size, MD5: hex.EncodeToString(digest.Sum(nil)),
		// The API also accepts base64 of the raw key, but then no phone can open the file.
		Key: base64.StdEncoding.EncodeToString(hex.AppendEncode(nil, key)),
	}
	address, err := c.uploadAddress(ctx, u, m.MD5, key)
	if err != nil {
		return nil, err
	}
	err = persist(ctx, func() (err error) {
		m.Param, err = c.post(ctx, address, u, block)
		return err
	})
	if err != nil {
		return nil, err
	}
	return m, nil
}

func (c *Client) uploadAddress(ctx context.Context, u Upload, md5 string, key []byte) (string, error) {
	const op = "getuploadurl"
	mediaType := map[Kind]int{Image: 1, Video: 2, File: 3}[u.Kind] // not the items' numbering
	if mediaType == 0 {
		return "", c.failed(op, errKind)
	}
	body := struct {
		FileKey    string `json:"filekey"`
		MediaType  int    `json:"media_type"`
		To         string `json:"to_user_id"`
		Size       int64  `json:"rawsize"`
		MD5        string `json:"rawfilemd5"`
		SealedSize int64  `json:"filesize"`
		NoThumb    bool   `json:"no_need_thumb"`
		Key        string `json:"aeskey"`
		envelope
	}{hex.EncodeToString(random(16)), mediaType, u.To, u.Size, md5, sealedSize(u.Size), true, hex.EncodeToString(key), c.envelope()}
	var resp struct {
		status
		URL   string `json:"upload_full_url"`
		Param string `json:"upload_param"`
	}
	switch err := c.call(ctx, request{op: op, body: body}, &resp); {
	case err != nil:
		return "", err
	case resp.URL != "":
		return resp.URL, nil
	case resp.Param == "":
		return "", c.failed(op, errors.New("the response has no upload address"))
	}
	return c.cdnURL() + "/upload?" + url.Values{"encrypted_query_param": {resp.Param}, "filekey": {body.FileKey}}.Encode(), nil
}

// post sends the ciphertext, and returns the parameter that downloads it.
func (c *Client) post(ctx context.Context, address string, u Upload, block cipher.Block) (string, error) {
	ctx, dog := watch(ctx)
	defer dog.stop()
	body := func() io.ReadCloser {
		return io.NopCloser(dog.reader(newSealer(io.NewSectionReader(u.Content, 0, u.Size), u.Size, block)))
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, address, body())
	if err != nil {
		return "", c.failed(opUpload, fmt.Errorf("%w: it is malformed", ErrAddress))
	}
	req.GetBody = func() (io.ReadCloser, error) { return body(), nil }
	req.ContentLength = sealedSize(u.Size)
	req.Header.Set("Content-Type", "application/octet-stream")
	resp, err := c.cdnDo(opUpload, req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	param := resp.Header.Get("X-Encrypted-Param")
	if param == "" {
		return "", c.failed(opUpload, errors.New("the CDN gave no download reference"))
	}
	return param, nil
}
