package ilink

import (
	"bytes"
	"crypto/aes"
	"encoding/hex"
	"errors"
	"io"
	"net/url"
	"strings"
	"testing"
	"testing/iotest"
)

const testKey = "\x00\x11\x22\x33\x44\x55\x66\x77\x88\x99\xaa\xbb\xcc\xdd\xee\xff"

// The vectors were computed with OpenSSL.
func TestCipherVectors(t *testing.T) {
	block, _ := aes.NewCipher([]byte(testKey))
	for _, v := range []struct{ plain, md5, sealed string }{
		{"hello ilink", "a0e581bef9105ace19c7d2e59e66374d", "b7b86f6a7e5ca4c39d8da094d17d2f95"},
		{"0123456789abcdef", "4032af8d61035123906e58e067140cc5", "aebdd39b144089d5e31cacd35b7a113a00657ea140655a44782747705d422fad"},
		{"你好，微信 ClawBot", "6d14991fc540cbed7754bd51ff1f4760", "3c6e560fa9472f3f11c72233c1d37394242d9f68c2fa4efb066dd230322b2a5f"},
	} {
		sealed, err := io.ReadAll(newSealer(strings.NewReader(v.plain), int64(len(v.plain)), block))
		if err != nil || hex.EncodeToString(sealed) != v.sealed {
			t.Errorf("%q is sealed as %x, %v", v.plain, sealed, err)
		}
		var plain bytes.Buffer
		if err := unseal(&plain, iotest.OneByteReader(bytes.NewReader(sealed)), block, v.md5); err != nil || plain.String() != v.plain {
			t.Errorf("%q is unsealed as %q, %v", v.plain, plain.String(), err)
		}
	}
}

// This checks strings only, and dials nothing.
func TestCheckAddress(t *testing.T) {
	c := &Client{CDNURL: "http://cdn.test:8080/c2c"}
	for address, want := range map[string]bool{
		"http://cdn.test:8080/other":              true,
		"https://novac2c.cdn.weixin.qq.com/c2c/d": true,
		"https://MMBIZ.QPIC.CN:443/a":             true,
		"http://cdn.test:8081/c2c":                false,
		"http://user@cdn.test:8080/c2c":           false,
		"http://novac2c.cdn.weixin.qq.com/c2c":    false,
		"https://novac2c.cdn.weixin.qq.com:22/":   false,
		"https://weixin.qq.com.example.test/":     false,
		"https://example.test/.qq.com":            false,
		"file:///notes.md":                        false,
	} {
		u, _ := url.Parse(address)
		if err := c.checkAddress(u); (err == nil) != want {
			t.Errorf("%s: got %v, want allowed: %v", address, err, want)
		}
	}
}

func TestKeyringIsBounded(t *testing.T) {
	var k keyring
	name := func(i int) fingerprint { return fingerprint{md5: strings.Repeat("a", i)} }
	for i := range maxRememberedKeys + 1 {
		k.add(name(i), []byte(testKey))
	}
	if len(k.keys) != maxRememberedKeys || k.find(name(0)) != nil || k.find(name(1)) == nil {
		t.Errorf("it holds %d keys, want all but the oldest", len(k.keys))
	}
}

func FuzzParseMessage(f *testing.F) {
	f.Add(`{"message_id":7500000000000000123,"from_user_id":"u","item_list":[{"type":1,"text_item":{"text":"a"},"ref_msg":{"svr_id":"1",`+
		`"partial_text":{"start":"t","startindex":0,"end":"e","endindex":1}}}]}`, "one, two, one, two")
	f.Add(`{"from_user_id":"u","create_time_ms":"9","item_list":[{"type":4,"file_item":{"len":"-1","media":{"aes_key":"AA=="}}},null]}`, "")
	f.Fuzz(func(t *testing.T, raw, quoted string) {
		m, _ := parseMessage([]byte(raw))
		if _, err := m.SentAt.MarshalJSON(); m.ID == "" || err != nil {
			t.Errorf("%+v cannot be stored: %v", m, err)
		}
		for _, item := range m.Items {
			if item.Media != nil {
				if key, err := item.Media.key(); item.Media.Size < 0 || err == nil && key != nil && len(key) != aes.BlockSize {
					t.Errorf("got %+v with key %x", item.Media, key)
				}
			}
			if item.Quote != nil {
				if part, _ := item.Quote.Selection(quoted); !strings.Contains(quoted, part) {
					t.Errorf("selected %q in %q", part, quoted)
				}
			}
		}
	})
}

func FuzzUnseal(f *testing.F) {
	sealed, _ := hex.DecodeString("b7b86f6a7e5ca4c39d8da094d17d2f95")
	f.Add(sealed)
	f.Add(sealed[:5])
	f.Add([]byte{})
	block, _ := aes.NewCipher([]byte(testKey))
	f.Fuzz(func(t *testing.T, sealed []byte) {
		var plain bytes.Buffer
		err := unseal(&plain, bytes.NewReader(sealed), block, "")
		if errors.Is(err, ErrCorrupt) {
			return
		}
		again, _ := io.ReadAll(newSealer(&plain, int64(plain.Len()), block))
		if err != nil || !bytes.Equal(again, sealed) {
			t.Errorf("%x is accepted (%v), but seals as %x", sealed, err, again)
		}
	})
}
