package ilink

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/md5" //nolint:gosec // the protocol's checksum
	"encoding/hex"
	"errors"
	"fmt"
	"io"
)

// Media is encrypted with AES-128 in ECB mode, after PKCS#7 padding.

// chunkBytes is how much is read, deciphered and written at a time.
const chunkBytes = 256 << 10

func sealedSize(size int64) int64 { return (size/aes.BlockSize + 1) * aes.BlockSize }

// sealer reads the ciphertext of exactly left bytes of src.
type sealer struct {
	src   io.Reader
	left  int64
	block cipher.Block
	buf   []byte
	ready []byte
	done  bool
}

func newSealer(src io.Reader, size int64, block cipher.Block) *sealer {
	return &sealer{src: src, left: size, block: block, buf: make([]byte, min(sealedSize(size), chunkBytes))}
}

func (s *sealer) Read(p []byte) (int, error) {
	if len(s.ready) == 0 {
		if s.done {
			return 0, io.EOF
		}
		if err := s.refill(); err != nil {
			return 0, err
		}
	}
	n := copy(p, s.ready)
	s.ready = s.ready[n:]
	return n, nil
}

func (s *sealer) refill() error {
	chunk := s.buf[:min(s.left, int64(len(s.buf)))]
	if _, err := io.ReadFull(s.src, chunk); err != nil {
		return fmt.Errorf("reading the file: %w", err)
	}
	s.left -= int64(len(chunk))
	if s.done = len(chunk) < len(s.buf); s.done {
		pad := aes.BlockSize - len(chunk)%aes.BlockSize
		chunk = append(chunk, bytes.Repeat([]byte{byte(pad)}, pad)...)
	}
	for i := 0; i < len(chunk); i += aes.BlockSize {
		s.block.Encrypt(chunk[i:], chunk[i:])
	}
	s.ready = chunk
	return nil
}

// unseal decrypts src to w. If wantMD5 is set, it is checked on another
// goroutine, since hashing takes longer than all the rest.
func unseal(w io.Writer, src io.Reader, block cipher.Block, wantMD5 string) error {
	h := startHasher(wantMD5 != "")
	err := decryptChunks(w, src, block, h)
	if sum := h.finish(); err == nil && wantMD5 != "" && sum != wantMD5 {
		return fmt.Errorf("%w: its checksum is wrong", ErrCorrupt)
	}
	return err
}

func decryptChunks(w io.Writer, src io.Reader, block cipher.Block, h *hasher) error {
	// The block after a chunk is held back until it is known whether it is the
	// last, which has the padding.
	held := make([]byte, 0, aes.BlockSize)
	for last := false; !last; {
		buf := h.buffer()
		n, err := fill(src, buf, copy(buf, held))
		if last = errors.Is(err, io.EOF); err != nil && !last {
			return err
		}
		if !last {
			n -= aes.BlockSize
			held = append(held[:0], buf[n:]...)
		} else if n == 0 || n%aes.BlockSize != 0 {
			return fmt.Errorf("%w: it is cut short", ErrCorrupt)
		}
		plain := buf[:n]
		for i := 0; i < n; i += aes.BlockSize {
			block.Decrypt(plain[i:], plain[i:])
		}
		if last {
			if plain, err = unpad(plain); err != nil {
				return err
			}
		}
		h.chunks <- plain
		if _, err := w.Write(plain); err != nil {
			return err
		}
	}
	return nil
}

// fill reads into buf from offset n. Unlike io.ReadFull, it lets the caller tell
// the end of src from a broken connection's io.ErrUnexpectedEOF.
func fill(src io.Reader, buf []byte, n int) (_ int, err error) {
	for n < len(buf) && err == nil {
		var read int
		read, err = src.Read(buf[n:])
		n += read
	}
	return n, err
}

func unpad(plain []byte) ([]byte, error) {
	last := plain[len(plain)-1:]
	pad := int(last[0])
	if pad == 0 || pad > aes.BlockSize || bytes.Count(plain[len(plain)-pad:], last) != pad {
		return nil, fmt.Errorf("%w: its key is wrong or it is damaged", ErrCorrupt)
	}
	return plain[:len(plain)-pad], nil
}

// hasher lends out buffers, and hashes each that comes back through chunks.
type hasher struct {
	chunks chan []byte
	free   chan []byte
	made   int
	sum    chan string
}

const hasherBuffers = 4

func startHasher(enabled bool) *hasher {
	h := &hasher{chunks: make(chan []byte, hasherBuffers), free: make(chan []byte, hasherBuffers), sum: make(chan string)}
	go func() {
		digest := md5.New() //nolint:gosec // the protocol's checksum
		for chunk := range h.chunks {
			if enabled {
				digest.Write(chunk)
			}
			h.free <- chunk[:cap(chunk)]
		}
		h.sum <- hex.EncodeToString(digest.Sum(nil))
	}()
	return h
}

func (h *hasher) buffer() []byte {
	if h.made < hasherBuffers {
		h.made++
		return make([]byte, chunkBytes)
	}
	return <-h.free
}

func (h *hasher) finish() string {
	close(h.chunks)
	return <-h.sum
}
