package ilink

import (
	"cmp"
	"crypto/aes"
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"sync"
)

// MaxMediaBytes is the most that Download and Upload will move. For a lower
// limit, give Download a writer that fails.
const MaxMediaBytes = 1 << 30

// Media is an encrypted file on the CDN. It can be stored as JSON, and since it
// holds the key it should not be shown.
type Media struct {
	Kind Kind   `json:"kind"`
	Name string `json:"name,omitempty"` // as the sender gave it, so untrusted
	Size int64  `json:"size,omitempty"` // as declared; 0 if unknown
	MD5  string `json:"md5,omitempty"`  // of the content, in hex; known for a File

	URL   string `json:"url,omitempty"`
	Param string `json:"param,omitempty"` // finds it on the CDN when there is no URL
	Key   string `json:"key,omitempty"`   // base64 of the key, or of its hex digits
}

func (p *payload) media(kind Kind) *Media {
	size, _ := strconv.ParseInt(string(p.Len), 10, 64) // 0 stands for unknown
	m := &Media{
		Kind: kind, Name: p.FileName, Size: max(0, cmp.Or(size, int64(p.MidSize), int64(p.VideoSize))),
		URL: p.Media.URL, Param: p.Media.Param, Key: p.Media.Key,
	}
	if isHex16(p.MD5) {
		m.MD5 = strings.ToLower(p.MD5)
	}
	if isHex16(p.HexKey) {
		m.Key = base64.StdEncoding.EncodeToString([]byte(p.HexKey))
	}
	return m
}

func isHex16(s string) bool {
	b, err := hex.DecodeString(s)
	return err == nil && len(b) == 16
}

func (m *Media) item() (wireItem, error) {
	p := &payload{Media: &wireMedia{Param: m.Param, Key: m.Key, EncryptType: 1}}
	switch m.Kind {
	case Image:
		p.MidSize = number(sealedSize(m.Size))
	case Video:
		p.VideoSize = number(sealedSize(m.Size))
	case File:
		// Without the md5, some phones show the file as empty.
		p.FileName, p.MD5, p.Len = m.Name, m.MD5, id(strconv.FormatInt(m.Size, 10))
	default:
		return wireItem{}, errKind
	}
	item := wireItem{Type: number(m.Kind)}
	*item.slot(m.Kind) = p
	return item, nil
}

var errKind = fmt.Errorf("%w: WeChat shows only an Image, a Video or a File from a bot", ErrInvalid)

// key returns nil for an image that is not encrypted.
func (m *Media) key() ([]byte, error) {
	if m.Key == "" && m.Kind == Image {
		return nil, nil
	}
	key, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(m.Key, "="))
	if err == nil && len(key) == 2*aes.BlockSize {
		key, err = hex.DecodeString(string(key))
	}
	if err != nil || len(key) != aes.BlockSize {
		return nil, fmt.Errorf("%w: its key is missing or malformed", ErrCorrupt)
	}
	return key, nil
}

const maxRememberedKeys = 1024

// keyring remembers the keys of downloaded files. A file that is sent a second
// time can come as the old ciphertext with a new key, which does not fit.
type keyring struct {
	mu    sync.Mutex
	keys  map[fingerprint][]byte
	order []fingerprint
}

// fingerprint identifies a ciphertext before any of it has to be decrypted.
type fingerprint struct {
	md5        string
	firstBlock [aes.BlockSize]byte
}

func (k *keyring) find(f fingerprint) []byte {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.keys[f]
}

func (k *keyring) add(f fingerprint, key []byte) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.keys == nil {
		k.keys = map[fingerprint][]byte{}
	}
	if k.keys[f] != nil {
		return
	}
	if len(k.order) == maxRememberedKeys {
		delete(k.keys, k.order[0])
		k.order = k.order[1:]
	}
	k.keys[f], k.order = key, append(k.order, f)
}
