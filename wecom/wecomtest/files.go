package wecomtest

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5" //nolint:gosec // WeCom's checksum
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"net/http"
	"net/url"
	"time"
)

// file is an upload, or something that a user sent.
type file struct {
	owner      string // the robot, company or webhook that may use it
	kind, name string
	data       []byte
	key        []byte // set if it is served encrypted
	at         time.Time
}

func (s *Server) keep(f file) (id string) {
	id, f.at = newID("media"), s.now()
	s.files[id] = &f
	return id
}

// media returns nil for an id that is unknown, expired or someone else's.
func (s *Server) media(owner, id string) *file {
	if f := s.files[id]; f != nil && f.owner == owner && s.since(f.at) < 72*time.Hour {
		return f
	}
	return nil
}

func (f *file) bubble() Bubble { return Bubble{Type: f.kind, Name: f.name, Data: f.data} }

// sizeCode returns the errcode for an upload of this size, or 0.
func sizeCode(kind string, size int) int {
	limit, known := map[string]int{"image": 10 << 20, "voice": 2 << 20, "video": 10 << 20, "file": 20 << 20}[kind]
	switch {
	case !known:
		return 40004
	case size <= 5 || size > limit:
		return 40006
	}
	return 0
}

func (f *file) code() int {
	if kind := http.DetectContentType(f.data); f.kind == "image" && kind != "image/png" && kind != "image/jpeg" {
		return 40005
	}
	return sizeCode(f.kind, len(f.data))
}

func checksum(data []byte) string {
	sum := md5.Sum(data) //nolint:gosec // as above
	return hex.EncodeToString(sum[:])
}

// sealedFile returns the payload by which a robot can fetch data. Keys come
// without padding, and in the two base64 alphabets by turns.
func (s *Server) sealedFile(name string, data []byte) object {
	key := append([]byte{0xfb, 0xff}, rand.Text()+"0123"...) // begins "+/" or "-_"
	alphabet := base64.RawStdEncoding
	if len(s.files)%2 == 1 {
		alphabet = base64.RawURLEncoding
	}
	id := s.keep(file{name: name, data: data, key: key[:32]})
	return object{"url": s.URL + "/storage/" + id + "?sign=" + rand.Text(), "aeskey": alphabet.EncodeToString(key[:32])}
}

func (s *Server) serveSealedFile(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	f := s.files[r.PathValue("id")]
	gone := f == nil || f.key == nil || s.since(f.at) > 5*time.Minute
	s.mu.Unlock()
	if gone {
		http.Error(w, "Request has expired", http.StatusForbidden)
		return
	}
	serveFile(w, f.name, encrypt(f.key, f.data))
}

func serveFile(w http.ResponseWriter, name string, data []byte) {
	w.Header().Set("Content-Type", "application/octet-stream")
	w.Header().Set("Content-Disposition", "attachment; filename="+url.PathEscape(name))
	_, _ = w.Write(data)
}

// encrypt is AES-256-CBC as WeCom uses it: padded to 32 bytes, with the key's first half as the IV.
func encrypt(key, plain []byte) []byte {
	pad := 32 - len(plain)%32
	out := append(bytes.Clone(plain), bytes.Repeat([]byte{byte(pad)}, pad)...)
	block, err := aes.NewCipher(key)
	if err != nil {
		panic(err)
	}
	cipher.NewCBCEncrypter(block, key[:16]).CryptBlocks(out, out)
	return out
}
