// Package stdio holds what the Claude Code and Codex drivers share: a program
// that speaks lines of JSON, and the course of a turn.
package stdio

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"wegate/internal/agent"
	"wegate/internal/util/i18n"
	"wegate/internal/util/proc"
)

const (
	// maxLine is the longest line of output. Tool results can hold pictures.
	maxLine = 64 << 20
	// maxGarbage is how many lines in a row may be outside the protocol. A few
	// are common: wrapper scripts and version managers print banners.
	maxGarbage = 100
	// maxUnread is how many messages may wait for a program that is not reading.
	maxUnread = 256
	// answerTime is how long a program has to answer a request. Starting up
	// includes its MCP servers, which get half of that.
	answerTime = time.Minute
)

// Conn is a running program that reads and writes one JSON object a line.
type Conn struct {
	process *proc.Process
	out     chan []byte
	done    chan struct{}
	pumps   sync.WaitGroup

	mu      sync.Mutex
	cause   error  // why wegate ended the program, if it did
	garbage string // the start of the newest line, if that was outside the protocol
	lastID  int64
	waiting map[int64]chan Answer
}

// Answer is a program's response to a Call.
type Answer struct {
	Result json.RawMessage
	Err    error
}

// Start starts a program. The caller goes on to call Serve, and at last Close.
func Start(l agent.Launch) (*Conn, error) {
	process, err := proc.Start(l)
	if err != nil {
		return nil, err
	}
	return &Conn{
		process: process,
		out:     make(chan []byte, maxUnread),
		done:    make(chan struct{}),
		waiting: map[int64]chan Answer{},
	}, nil
}

// Serve gives each line of output to handle, in order and in the background.
// handle must not block or keep the line, and reports whether the line belongs
// to the protocol.
func (c *Conn) Serve(handle func(line []byte) bool) {
	c.pumps.Go(c.write)
	c.pumps.Go(func() {
		defer close(c.done)
		if err := c.read(handle); err != nil {
			c.Kill(err)
		}
		c.process.Stop()
	})
}

func (c *Conn) read(handle func(line []byte) bool) error {
	output := bufio.NewReaderSize(c.process.Stdout, 16<<10)
	for inRow := 0; inRow <= maxGarbage; {
		line, err := ReadLine(output)
		if len(line) == 0 {
			return err
		}
		garbage := ""
		if line = bytes.TrimSpace(line); handle(line) {
			inRow = 0
		} else {
			inRow++
			garbage = fmt.Sprintf("%.200q", line)
		}
		c.mu.Lock()
		c.garbage = garbage
		c.mu.Unlock()
	}
	return i18n.Errorf(sayOtherProtocol, agent.ErrCrashed)
}

// ReadLine returns a line that is good until the next call, or nothing at the end
// of the output. A line that is too long is an error. Unlike a Scanner, it neither
// searches a long line again and again nor keeps a buffer of that size.
func ReadLine(r *bufio.Reader) ([]byte, error) {
	var start []byte
	for len(start) <= maxLine {
		piece, err := r.ReadSlice('\n')
		switch {
		case errors.Is(err, bufio.ErrBufferFull):
			start = append(start, piece...)
		case start == nil:
			return piece, nil
		default:
			return append(start, piece...), nil
		}
	}
	return nil, fmt.Errorf("%w: it printed a line of more than %d MiB", agent.ErrCrashed, maxLine>>20)
}

func (c *Conn) write() {
	for {
		select {
		case line := <-c.out:
			_, _ = c.process.Stdin.Write(line) // the reader reports a program that has ended
		case <-c.done:
			return
		}
	}
}

// Send queues a message. It does not wait for the program to read it.
func (c *Conn) Send(message any) {
	line, err := json.Marshal(message)
	if err != nil {
		c.Kill(fmt.Errorf("encode a message for the agent: %w", err))
		return
	}
	select {
	case c.out <- append(line, '\n'):
	default:
		c.Kill(fmt.Errorf("%w: it stopped reading its input", agent.ErrCrashed))
	}
}

// Call sends the message that request makes from a new id, and decodes into
// result, unless that is nil, what Resolve is given for the id. A program that
// does not answer in time is killed.
func (c *Conn) Call(ctx context.Context, request func(id int64) any, result any) error {
	answered := make(chan Answer, 1)
	c.mu.Lock()
	c.lastID++
	id := c.lastID
	c.waiting[id] = answered
	c.mu.Unlock()
	defer c.Resolve(id, Answer{})
	c.Send(request(id))

	limit := time.NewTimer(answerTime)
	defer limit.Stop()
	select {
	case a := <-answered:
		if a.Err != nil || result == nil {
			return a.Err
		}
		if err := json.Unmarshal(a.Result, result); err != nil {
			return i18n.Errorf(sayBadAnswer, agent.ErrCrashed, err)
		}
		return nil
	case <-ctx.Done():
		return ctx.Err()
	case <-limit.C:
		c.Kill(i18n.Errorf(sayNoAnswer, agent.ErrCrashed, answerTime))
	case <-c.done:
	}
	return c.Err()
}

// Resolve ends the Call with that id, if it is still waiting. No Call has id 0.
func (c *Conn) Resolve(id int64, a Answer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if answered, ok := c.waiting[id]; ok {
		delete(c.waiting, id)
		answered <- a
	}
}

// Ended reports whether the program has ended, or is being ended.
func (c *Conn) Ended() bool {
	select {
	case <-c.process.Done():
		return true
	default:
		c.mu.Lock()
		defer c.mu.Unlock()
		return c.cause != nil
	}
}

// Err waits until all output has been handled, and says why the program ended.
func (c *Conn) Err() error {
	<-c.done
	c.mu.Lock()
	defer c.mu.Unlock()
	err := c.cause
	if err == nil {
		err = c.process.Err()
	}
	if c.garbage != "" {
		return i18n.Errorf(sayLastOutput, err, c.garbage)
	}
	return err
}

// Kill ends the program at once. Whoever waits for it fails with cause.
func (c *Conn) Kill(cause error) {
	c.blame(cause)
	c.process.Kill()
}

// Close ends the program in good order, and waits for it.
func (c *Conn) Close() {
	if !c.Ended() { // a crash stays a crash
		c.blame(agent.ErrCutOff)
	}
	c.process.Stop()
	c.pumps.Wait()
}

func (c *Conn) blame(cause error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.cause == nil {
		c.cause = cause
	}
}

// Decode is json.Unmarshal for protocols that grow: a field whose type has
// changed is left empty, and does not spoil the rest.
func Decode(data []byte, v any) bool {
	err := json.Unmarshal(data, v)
	_, mistyped := errors.AsType[*json.UnmarshalTypeError](err)
	return err == nil || mistyped
}

var (
	sayOtherProtocol = i18n.Phrase{ZH: "%w：它用的不是预期的协议", EN: "%w: it does not speak the protocol"}
	sayBadAnswer     = i18n.Phrase{ZH: "%w：它的应答不符合协议：%w", EN: "%w: its answer does not fit the protocol: %w"}
	sayNoAnswer      = i18n.Phrase{ZH: "%w：它有 %v 没有应答", EN: "%w: it gave no answer for %v"}
	sayLastOutput    = i18n.Phrase{ZH: "%w（它最后的输出是 %s）", EN: "%w (its last output was %s)"}
)
