// Package login links a WeChat account by QR code. The flow reports its steps,
// so that a terminal and a web page can both present it.
package login

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"strings"
	"time"

	"golang.org/x/text/width"

	"wegate/ilink"
	"wegate/internal/util/i18n"
)

const (
	defaultTimeout = 8 * time.Minute
	maxQRCodes     = 3
	maxCodeDigits  = 12
	// maxQRFailures bounds the attempts to get one QR code.
	maxQRFailures = 5

	pollGap    = time.Second
	retryGap   = 2 * time.Second
	slowServer = 2 * time.Second
)

// Options configure a login. All are optional.
type Options struct {
	BaseURL string
	// KnownTokens are the tokens already held, newest first.
	KnownTokens []string
	// Codes brings the digits that the phone shows. It is read only while a code
	// is wanted; close it when none can come.
	Codes <-chan string
	// Notify is told each step, one at a time and never after Run has returned.
	Notify func(Step)

	Timeout        time.Duration // default 8 minutes
	ChannelVersion string
	Transport      http.RoundTripper // default: the network
}

// Result is a linked account.
type Result struct {
	Token, BotID, UserID, BaseURL string
	// AlreadyLinked says that the user holds one of KnownTokens, which stays
	// valid. The other fields are then empty.
	AlreadyLinked bool
}

// Run takes a user through a login. Its error is an *Error.
func Run(ctx context.Context, opts Options) (Result, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(opts.Timeout, defaultTimeout))
	defer cancel()
	f := &flow{Options: opts, client: &ilink.Client{BaseURL: opts.BaseURL, ChannelVersion: opts.ChannelVersion, Transport: opts.Transport}}
	result, err := f.run(ctx)
	if err != nil {
		return Result{}, f.explain(err)
	}
	return result, nil
}

type flow struct {
	Options
	client  *ilink.Client
	last    Step
	fault   error       // of the latest call
	restart i18n.Phrase // why the last QR code was given up
}

// errNewQR ends a scan that calls for another QR code.
var errNewQR = errors.New("a new QR code is needed")

func (f *flow) run(ctx context.Context) (Result, error) {
	for range maxQRCodes {
		qr, err := f.newQR(ctx)
		if err != nil {
			return Result{}, err
		}
		deadline, _ := ctx.Deadline()
		minutes := max(1, int(time.Until(deadline).Round(time.Minute).Minutes()))
		f.last.Link = qr.Link
		f.tell(ctx, Scan, scanPhrase, minutes)
		if result, err := f.awaitScan(ctx, qr); !errors.Is(err, errNewQR) {
			return result, err
		}
	}
	if f.last.Kind == Blocked {
		return Result{}, &Error{text: blockedError.With()}
	}
	return Result{}, &Error{text: expiredError.With()}
}

func (f *flow) newQR(ctx context.Context) (*ilink.QR, error) {
	for failures := 1; ; failures++ {
		qr, err := f.requestQR(ctx)
		switch {
		case err == nil:
			f.fault = nil
			return qr, nil
		case ctx.Err() != nil:
			return nil, ctx.Err()
		}
		f.unreachable(ctx, err)
		if failures == maxQRFailures || errors.Is(err, ilink.ErrBadLogin) {
			return nil, err
		}
		if err := sleep(ctx, retryGap); err != nil {
			return nil, err
		}
	}
}

// requestQR says what it waits for if the server is slow.
func (f *flow) requestQR(ctx context.Context) (qr *ilink.QR, err error) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		qr, err = f.client.NewQR(ctx, f.KnownTokens)
	}()
	select {
	case <-done:
	case <-time.After(slowServer):
		if f.fault == nil {
			f.tell(ctx, Connecting, connectingPhrase)
		}
		<-done
	}
	return qr, err
}

func (f *flow) awaitScan(ctx context.Context, qr *ilink.QR) (Result, error) {
	var code string
	for {
		status, account, err := f.client.PollQR(ctx, qr, code)
		switch {
		case err != nil && ctx.Err() != nil:
			return Result{}, ctx.Err()
		case errors.Is(err, ilink.ErrBadLogin):
			return Result{}, err
		case err != nil:
			f.unreachable(ctx, err)
		default:
			f.fault = nil
		}
		switch status {
		case ilink.LoginConfirmed:
			f.tell(ctx, Linked, linkedPhrase)
			return Result{Token: account.Token, BotID: account.BotID, UserID: account.UserID, BaseURL: account.BaseURL}, nil
		case ilink.LoginAlreadyLinked:
			f.tell(ctx, Linked, alreadyLinkedPhrase)
			return Result{AlreadyLinked: true}, nil
		case ilink.LoginExpired:
			f.tell(ctx, Expired, expiredPhrase)
			f.restart = afterExpiryPhrase
			return Result{}, errNewQR
		case ilink.LoginBlocked:
			f.tell(ctx, Blocked, blockedPhrase)
			f.restart = afterBlockPhrase
			return Result{}, errNewQR
		case ilink.LoginNeedsCode:
			if code, err = f.askCode(ctx, code != ""); err != nil {
				return Result{}, err
			}
			continue
		case ilink.LoginScanned:
			code = ""
			f.tellOnce(ctx, Scanned, scannedPhrase)
		case ilink.LoginWaiting:
			if f.last.Kind == Unreachable {
				f.tell(ctx, Waiting, reachablePhrase)
			}
		default:
			if err == nil {
				f.tellOnce(ctx, Waiting, unknownStatusPhrase, string(status))
			}
		}
		if err := sleep(ctx, pollGap); err != nil {
			return Result{}, err
		}
	}
}

func (f *flow) askCode(ctx context.Context, wasWrong bool) (string, error) {
	prompt := codePhrase
	if wasWrong {
		prompt = wrongCodePhrase
	}
	f.tell(ctx, NeedCode, prompt)
	for f.Codes != nil {
		select {
		case <-ctx.Done():
			return "", ctx.Err()
		case typed, open := <-f.Codes:
			if !open {
				return "", &Error{text: noCodeError.With()}
			}
			// A Chinese input method may type full-width digits.
			code := strings.Join(strings.Fields(width.Narrow.String(typed)), "")
			if code != "" && len(code) <= maxCodeDigits && strings.Trim(code, "0123456789") == "" {
				f.tell(ctx, Waiting, checkingPhrase)
				return code, nil
			}
			if code != "" {
				f.tell(ctx, NeedCode, notDigitsPhrase)
			}
		}
	}
	return "", &Error{text: noCodeError.With()}
}

func (f *flow) unreachable(ctx context.Context, err error) {
	f.fault = err
	f.tellOnce(ctx, Unreachable, unreachablePhrase, err)
}

func (f *flow) tell(ctx context.Context, kind Kind, phrase i18n.Phrase, args ...any) {
	deadline, _ := ctx.Deadline()
	f.last = Step{Kind: kind, Link: f.last.Link, Deadline: deadline, phrase: phrase, text: phrase.With(args...), restart: f.restart}
	if kind == Expired || kind == Blocked || kind == Linked {
		f.last.Link = ""
	}
	if f.Notify != nil {
		f.Notify(f.last)
	}
}

// tellOnce keeps a status that every poll repeats from being told again.
func (f *flow) tellOnce(ctx context.Context, kind Kind, phrase i18n.Phrase, args ...any) {
	if f.last.phrase != phrase {
		f.tell(ctx, kind, phrase, args...)
	}
}

// explain turns the reason why the flow ended into an *Error.
func (f *flow) explain(err error) *Error {
	if e, ok := errors.AsType[*Error](err); ok {
		return e
	}
	switch {
	case errors.Is(err, context.Canceled):
		return &Error{text: cancelledError.With(), cause: err}
	case errors.Is(err, ilink.ErrBadLogin):
		return &Error{text: badAnswerError.With(err), cause: err}
	case f.fault != nil:
		return &Error{text: unreachableError.With(f.fault), cause: err}
	case f.last.Kind == NeedCode:
		return &Error{text: noCodeError.With(), cause: err}
	}
	return &Error{text: timeoutError.With(), cause: err}
}

func sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
	return ctx.Err()
}
