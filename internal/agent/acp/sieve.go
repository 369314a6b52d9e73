package acp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"sync/atomic"

	sdk "github.com/coder/acp-go-sdk"

	"wegate/internal/agent"
	"wegate/internal/agent/stdio"
)

const (
	maxForSDK = 8 << 20 // bytes of one message; the SDK drops the connection at 10 MiB
	maxStray  = 200     // bytes kept of a line that is not ACP
)

// sieve stands between the agent's output and the SDK, and lets only requests
// and responses through. It delivers updates itself, in order and at the pace
// of their handler: the SDK drops the connection when 1,024 of them are waiting,
// or when one is huge, and a long answer or a replayed picture does just that.
type sieve struct {
	in      *bufio.Reader
	deliver func(sessionID string, u *update)
	fail    func(error)
	pending []byte // what the SDK has yet to read of a line
	stray   atomic.Pointer[string]
}

func newSieve(r io.Reader, deliver func(string, *update), fail func(error)) *sieve {
	return &sieve{in: bufio.NewReaderSize(r, 32<<10), deliver: deliver, fail: fail}
}

func (s *sieve) Read(b []byte) (int, error) {
	for len(s.pending) == 0 {
		if err := s.next(); err != nil {
			return 0, err
		}
	}
	n := copy(b, s.pending)
	s.pending = s.pending[n:]
	return n, nil
}

// next handles one line. A line that is too long ends the process, since the
// answer would otherwise lack a part and still count as whole.
func (s *sieve) next() error {
	line, err := stdio.ReadLine(s.in)
	if err == nil && len(line) == 0 {
		return io.EOF
	}
	s.pending = s.sift(line)
	if len(s.pending) > maxForSDK {
		s.pending = nil
		err = fmt.Errorf("%w: it sent a request or response of over %d MiB", agent.ErrCrashed, maxForSDK>>20)
	}
	if err != nil {
		s.fail(err)
	}
	return err
}

// sift returns the part of a line that is for the SDK, if any.
func (s *sieve) sift(line []byte) []byte {
	var m struct {
		ID     json.RawMessage
		Method string
		Params struct {
			SessionID string
			Update    update
		}
	}
	if !stdio.Decode(line, &m) {
		// A banner or progress bar with no newline sticks to the next message.
		start := bytes.Index(line, []byte(`{"jsonrpc"`))
		if start <= 0 {
			start = bytes.Index(line, []byte(`{"`))
		}
		if start <= 0 || !stdio.Decode(line[start:], &m) {
			s.keepStray(line)
			return nil
		}
		line = line[start:]
	}
	switch {
	case m.ID != nil, m.Method == sdk.ProtocolMethodCancelRequest:
		return line
	case m.Method == sdk.ClientMethodSessionUpdate:
		s.deliver(m.Params.SessionID, &m.Params.Update)
	case m.Method == methodEndTurn:
		s.deliver(m.Params.SessionID, &update{SessionUpdate: methodEndTurn})
	case m.Method == "":
		s.keepStray(line)
	}
	return nil
}

func (s *sieve) keepStray(line []byte) {
	if text := strings.TrimSpace(string(line[:min(len(line), maxStray)])); text != "" {
		s.stray.Store(&text)
	}
}

// lastStray returns the start of the last line that was not ACP.
func (s *sieve) lastStray() string {
	if text := s.stray.Load(); text != nil {
		return *text
	}
	return ""
}
