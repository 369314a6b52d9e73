package wecom

import (
	"bytes"
	"context"
	"crypto/aes"
	"crypto/cipher"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
)

const (
	uploadChunk = 512 << 10
	padBlock    = 32 // WeCom pads to twice AES's block
)

type uploadID struct {
	ID string `json:"upload_id"`
}

// Upload stores f with WeCom for three days. It shows nothing, so it is safe
// to repeat after any error.
func (r *Robot) Upload(ctx context.Context, f File) (Media, error) {
	return f.upload(func(kind MediaKind) (string, error) {
		upload, err := r.beginUpload(ctx, kind, f)
		if err != nil {
			return "", err
		}
		if err := r.sendChunks(ctx, upload, f); err != nil {
			return "", err
		}
		var uploaded mediaID
		err = r.request(ctx, "aibot_upload_media_finish", "", upload, &uploaded)
		return uploaded.ID, err
	})
}

func (r *Robot) beginUpload(ctx context.Context, kind MediaKind, f File) (upload uploadID, err error) {
	sum, err := f.checksum()
	if err != nil {
		return upload, fmt.Errorf("read %q: %w", f.Name, err)
	}
	if err := r.admit(ctx, &r.uploads, ""); err != nil {
		return upload, err
	}
	body := struct {
		Kind   MediaKind `json:"type"`
		Name   string    `json:"filename"`
		Size   int64     `json:"total_size"`
		Chunks int64     `json:"total_chunks"`
		MD5    string    `json:"md5"`
	}{kind, f.shownName(), f.Size, (f.Size + uploadChunk - 1) / uploadChunk, sum}
	err = r.request(ctx, "aibot_upload_media_init", "", body, &upload)
	return upload, err
}

func (r *Robot) sendChunks(ctx context.Context, upload uploadID, f File) error {
	chunk := struct {
		uploadID
		Index int    `json:"chunk_index"`
		Data  []byte `json:"base64_data"`
	}{uploadID: upload}
	buf, from := make([]byte, min(f.Size, uploadChunk)), f.reader()
	for left := f.Size; left > 0; left -= uploadChunk {
		chunk.Data = buf[:min(left, uploadChunk)]
		if _, err := io.ReadFull(from, chunk.Data); err != nil {
			return fmt.Errorf("read %q: %w", f.Name, err)
		}
		if err := r.request(ctx, "aibot_upload_media_chunk", "", chunk, nil); err != nil {
			return err
		}
		chunk.Index++
	}
	return nil
}

// Download streams m, decrypted, to w and returns its name, which is untrusted.
// It needs no connection.
func (r *Robot) Download(ctx context.Context, m Media, w io.Writer) (name string, err error) {
	ctx, cancel := context.WithTimeout(ctx, transferTimeout)
	defer cancel()
	if name, err = r.download(ctx, m, w); err != nil {
		return "", transportError("download", err, m.URL, m.Key)
	}
	return name, nil
}

func (r *Robot) download(ctx context.Context, m Media, w io.Writer) (name string, err error) {
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, m.URL, nil)
	if err != nil {
		return "", err
	}
	resp, err := r.cfg.HTTPClient.Do(req)
	if err != nil {
		return "", err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return "", fmt.Errorf("HTTP status %d: WeCom keeps a file for only five minutes, so it may have to be sent again", resp.StatusCode)
	}
	name = downloadName(resp.Header.Get("Content-Disposition"))
	if m.Key == "" {
		return name, copyDownload(w, resp.Body)
	}
	plain, err := newDecrypter(w, m.Key)
	if err != nil {
		return "", err
	}
	if err := copyDownload(plain, resp.Body); err != nil {
		return "", err
	}
	return name, plain.finish()
}

// decrypter decrypts what is written to it. It holds back the end, which may be padding.
type decrypter struct {
	w    io.Writer
	mode cipher.BlockMode
	held []byte
}

func newDecrypter(w io.Writer, encodedKey string) (*decrypter, error) {
	// The key comes in either alphabet, and usually without its "=".
	key, err := base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(encodedKey))
	if err != nil || len(key) != 32 {
		return nil, errors.New("the file's key is not 32 bytes of base64")
	}
	block, err := aes.NewCipher(key)
	if err != nil {
		return nil, err
	}
	return &decrypter{w: w, mode: cipher.NewCBCDecrypter(block, key[:aes.BlockSize])}, nil
}

func (d *decrypter) Write(p []byte) (int, error) {
	d.held = append(d.held, p...)
	n := (len(d.held) - padBlock) / aes.BlockSize * aes.BlockSize
	if n <= 0 {
		return len(p), nil
	}
	d.mode.CryptBlocks(d.held[:n], d.held[:n])
	_, err := d.w.Write(d.held[:n])
	d.held = append(d.held[:0], d.held[n:]...)
	return len(p), err
}

func (d *decrypter) finish() error {
	end := d.held
	if len(end) == 0 || len(end)%aes.BlockSize != 0 {
		return errors.New("the file was cut short")
	}
	d.mode.CryptBlocks(end, end)
	pad := int(end[len(end)-1])
	if pad == 0 || pad > len(end) || bytes.Count(end[len(end)-pad:], end[len(end)-1:]) != pad {
		return errors.New("the file is damaged, or its key is wrong")
	}
	_, err := d.w.Write(end[:len(end)-pad])
	return err
}
