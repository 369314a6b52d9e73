package model

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"wegate/internal/agent/failure"
)

// cut is a response that ended early, which may not happen again.
func cut(detail string) error {
	return &failure.Error{Class: failure.Overloaded, Cause: failure.Garbled, Detail: detail}
}

// garbled is a response that no chat completions endpoint should give.
func garbled(detail string) error {
	return &failure.Error{Class: failure.Other, Cause: failure.Garbled, Detail: detail}
}

// readResponse goes by the first character, since relays mislabel their bodies
// and some answer a request for a stream all at once.
func readResponse(body *bufio.Reader, a *assembly, expect func(time.Duration)) error {
	for {
		first, _, err := body.ReadRune()
		if err != nil {
			return cut("the response is empty")
		}
		if strings.ContainsRune(" \t\r\n\ufeff", first) {
			continue
		}
		_ = body.UnreadRune() // cannot fail after ReadRune
		switch first {
		case '<':
			return garbled("a web page in place of an answer")
		case '{', '[':
			expect(bodyWait)
			return readWhole(body, a)
		}
		return readStream(body, a, expect)
	}
}

func readWhole(body io.Reader, a *assembly) error {
	data, err := io.ReadAll(io.LimitReader(body, maxEvent+1))
	if len(data) > maxEvent {
		return garbled("the response is larger than 4 MiB")
	}
	if err != nil || !json.Valid(data) {
		return cut("the response is not complete JSON")
	}
	if err := a.add(data); err != nil {
		return err
	}
	if !a.begun {
		return garbled("the response has no choices")
	}
	return nil
}

func readStream(body io.Reader, a *assembly, expect func(time.Duration)) error {
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, maxEvent)
	var event, data []byte
	for lines.Scan() {
		field, value, _ := bytes.Cut(lines.Bytes(), []byte(":"))
		value = bytes.TrimSpace(value)
		switch {
		case len(lines.Bytes()) == 0:
			if len(data) > 0 {
				return garbled("an event of the stream is not JSON")
			}
			event = nil
		case string(field) == "event":
			event = bytes.Clone(value)
		case bytes.HasPrefix(field, []byte("{")): // a relay gave up on the stream's format
			if e := failure.FromHTTP(http.StatusOK, nil, lines.Bytes()); e != nil {
				return e
			}
		case string(field) != "data" || len(value) == 0 || string(event) == "ping":
		case string(event) == "error":
			return failure.FromText(string(value))
		case string(value) == "[DONE]":
			if a.finish != "" {
				expect(closeWait)
				_, _ = io.Copy(io.Discard, body)
			}
			return a.ended()
		default:
			// An event is taken as soon as it is whole: not all servers send the blank line.
			if data = append(data, value...); len(data) > maxEvent {
				return garbled("an event of the stream is larger than 4 MiB")
			}
			if !bytes.HasSuffix(data, []byte("}")) && !bytes.HasSuffix(data, []byte("]")) || !json.Valid(data) {
				continue
			}
			if err := a.add(data); err != nil {
				return err
			}
			data = data[:0]
			expect(a.patience())
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return garbled("an event of the stream is larger than 4 MiB")
	}
	return a.ended()
}
