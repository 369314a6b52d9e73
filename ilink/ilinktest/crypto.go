package ilinktest

import (
	"bytes"
	"crypto/aes"
	"crypto/md5" //nolint:gosec // the protocol's checksum
	"crypto/rand"
	"encoding/hex"
	"slices"
)

func randomHex() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // documented never to fail
	return hex.EncodeToString(b[:])
}

func isHex16(s string) bool {
	b, err := hex.DecodeString(s)
	return err == nil && len(b) == 16
}

func md5Hex(data []byte) string {
	sum := md5.Sum(data) //nolint:gosec // the protocol's checksum
	return hex.EncodeToString(sum[:])
}

func padding(n int) []byte { return bytes.Repeat([]byte{byte(n & 0xff)}, n) }

// encrypt is AES-128-ECB with PKCS#7, under a key from randomHex.
func encrypt(hexKey string, plain []byte) []byte {
	key, _ := hex.DecodeString(hexKey)
	block, _ := aes.NewCipher(key)
	data := slices.Concat(plain, padding(aes.BlockSize-len(plain)%aes.BlockSize))
	for b := range slices.Chunk(data, aes.BlockSize) {
		block.Encrypt(b, b)
	}
	return data
}

func decrypt(hexKey string, sealed []byte) ([]byte, bool) {
	if !isHex16(hexKey) || len(sealed) == 0 || len(sealed)%aes.BlockSize != 0 {
		return nil, false
	}
	key, _ := hex.DecodeString(hexKey)
	block, _ := aes.NewCipher(key)
	data := bytes.Clone(sealed)
	for b := range slices.Chunk(data, aes.BlockSize) {
		block.Decrypt(b, b)
	}
	pad := int(data[len(data)-1])
	if pad == 0 || pad > aes.BlockSize {
		return nil, false
	}
	return bytes.CutSuffix(data, padding(pad))
}
