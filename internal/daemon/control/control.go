// Package control lets commands talk to a wegate process over a Unix socket.
//
// A connection carries one call, as lines of JSON: the server's greeting, the
// request, any number of replies, and an end that may hold an error.
package control

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net"

	"wegate/internal/util/i18n"
)

// Route names a call, and fixes the types that it takes and gives.
type Route[In, Out any] string

type request struct {
	Route string          `json:"route"`
	Body  json.RawMessage `json:"body"`
}

type response struct {
	Body  json.RawMessage `json:"body,omitempty"`
	End   bool            `json:"end,omitempty"`
	Error string          `json:"error,omitempty"`
	// ErrorZH is Error in Chinese. A server of an older version leaves it out.
	ErrorZH string `json:"error_zh,omitempty"`
}

// remoteError is a handler's error, as its caller gets it.
type remoteError struct{ english, chinese string }

func (e remoteError) Error() string { return e.english }

func (e remoteError) In(l i18n.Language) string {
	if l == i18n.English {
		return e.english
	}
	return cmp.Or(e.chinese, e.english)
}

var (
	sayNoServer = i18n.Phrase{ZH: "wegate 没有在运行", EN: "wegate is not running"}
	sayTooLarge = i18n.Phrase{ZH: "内容超过了 %d MB：请改用文件发送", EN: "that is more than %d MB: send it as a file instead"}
	sayHungUp   = i18n.Phrase{ZH: "wegate 还没回答就停止了", EN: "wegate stopped before it had answered"}
)

// ErrNoServer means that nothing listens on the socket.
var ErrNoServer = i18n.Errorf(sayNoServer)

// Hold connects to a server and makes no call. Until release is called, a
// server that is lingering stays open for calls.
func Hold(ctx context.Context, socket string) (release func(), err error) {
	conn, _, err := dial(ctx, socket)
	if err != nil {
		return nil, err
	}
	return func() { _ = conn.Close() }, nil
}

func dial(ctx context.Context, socket string) (net.Conn, *json.Decoder, error) {
	if err := checkFolder(socket); err != nil {
		return nil, nil, errors.Join(ErrNoServer, err)
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", socket)
	if err != nil {
		return nil, nil, ErrNoServer
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	in := json.NewDecoder(conn)
	if err := in.Decode(new(response)); err != nil {
		_ = conn.Close()
		return nil, nil, cmp.Or(ctx.Err(), ErrNoServer)
	}
	return conn, in, nil
}

// Call makes a call that has one reply.
func (r Route[In, Out]) Call(ctx context.Context, socket string, in In) (out Out, err error) {
	err = r.Stream(ctx, socket, in, func(reply Out) error {
		out = reply
		return nil
	})
	return out, err
}

// Stream makes a call, and passes each of its replies to each.
func (r Route[In, Out]) Stream(ctx context.Context, socket string, in In, each func(Out) error) error {
	body, err := json.Marshal(in)
	if err != nil {
		return err
	}
	if len(body) > maxRequest {
		return i18n.Errorf(sayTooLarge, maxRequest>>20)
	}
	conn, replies, err := dial(ctx, socket)
	if err != nil {
		return err
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	if err := json.NewEncoder(conn).Encode(request{string(r), body}); err != nil {
		return err
	}
	for {
		var resp response
		var out Out
		switch err := replies.Decode(&resp); {
		case err != nil:
			return cmp.Or(ctx.Err(), i18n.Errorf(sayHungUp))
		case resp.Error != "":
			return remoteError{english: resp.Error, chinese: resp.ErrorZH}
		case resp.End:
			return nil
		}
		if err := json.Unmarshal(resp.Body, &out); err != nil {
			return err
		}
		if err := each(out); err != nil {
			return err
		}
	}
}
