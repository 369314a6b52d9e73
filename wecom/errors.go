package wecom

import (
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"

	"wegate/internal/util/i18n"
	"wegate/internal/util/redact"
)

// What an error can match with [errors.Is]. Any other is a passing fault.
var (
	// ErrCredentials lasts until the client is made again with the right ones.
	ErrCredentials = i18n.Errorf(sayCredentials)
	// ErrSetup lasts until something is changed in the admin console.
	ErrSetup = i18n.Errorf(saySetup)
	// ErrRefused means that the same request would fail again.
	ErrRefused = errors.New("refused")
	// ErrThrottled means that WeCom is busy or has had too many sends, or that a
	// chat has never written to the robot. WeCom has one code for the last two.
	ErrThrottled = errors.New("too many messages")
	// ErrExpired means that a message can no longer be replied to, or that its
	// stream has ended. A new message to the chat still works.
	ErrExpired = errors.New("too late to reply")

	// ErrAllowanceSpent means that a customer must write before they can be sent
	// more: they have had [MaxKFSends] messages, or wrote over 48 hours ago.
	ErrAllowanceSpent = errors.New("the customer must write first")
	// ErrTakenOver means that a customer's conversation is with a human agent,
	// waits for one, or was closed by one.
	ErrTakenOver = errors.New("a human agent has the conversation")

	// ErrDisconnected means that the robot has no subscription, so nothing was sent.
	ErrDisconnected = i18n.Errorf(sayDisconnected)
	// ErrEvicted means that another program has connected as this robot.
	ErrEvicted = i18n.Errorf(sayEvicted)
	// ErrNoAck means that WeCom read a frame, since it answered a later one, but
	// did not say what became of it.
	ErrNoAck = errors.New("WeCom read the frame but did not acknowledge it")
	// ErrCut means that the connection broke with a frame on its way, which may
	// or may not have arrived.
	ErrCut = errors.New("the connection broke before WeCom acknowledged the frame")
)

// The codes that the clients act on by themselves.
const (
	codeVersionConflict = 6000
	codeTokenInvalid    = 40014
	codeTokenExpired    = 42001
	codeUntrustedIP     = 60020
	codeNoRecipient     = 81013
	codeRepeatedID      = 95033
	codeNotSubscribed   = 846609
)

// Error is a refusal by WeCom.
type Error struct {
	Op      string // the command or API path
	Code    int    // errcode
	Message string // errmsg
}

func (e *Error) Error() string { return e.described().Error() }

func (e *Error) described() error {
	refusal := sayRefusal.With(e.Op, e.Code, e.Message)
	if remedy, _ := e.meaning(); !remedy.IsZero() {
		return i18n.AdviseAfterColon(refusal, remedy)
	}
	return refusal.Err()
}

// In says the error in one of wegate's languages.
func (e *Error) In(l i18n.Language) string { return l.Explain(e.described()) }

// Unwrap returns the one of this package's errors that the code stands for, if any.
func (e *Error) Unwrap() error {
	_, kind := e.meaning()
	return kind
}

func (e *Error) meaning() (remedy i18n.Text, kind error) {
	switch e.Code {
	case 853000:
		return sayCopyRobot.With(), ErrCredentials
	case 40001, 40091, 40013, 41002, 41004:
		return sayCopyApp.With(), ErrCredentials
	case 93000:
		return sayCopyWebhook.With(), ErrCredentials
	case codeUntrustedIP:
		return sayTrustAddress.With(e.callerAddress()), ErrSetup
	case 48002:
		return sayCheckAppAndKF.With(), ErrSetup
	case 48007, 95012, 95017:
		return sayUnmanaged.With(), ErrSetup
	case 95000, 95004:
		return sayCopyKFID.With(), ErrSetup
	case 95001, 95002:
		return remedy, ErrAllowanceSpent
	case 95018:
		return remedy, ErrTakenOver
	case 40056, 301002, 50003:
		return sayCheckApp.With(), ErrSetup
	case 40096:
		return sayCheckCustomer.With(), ErrRefused
	case 40003, codeNoRecipient, 82001:
		return sayCheckUser.With(), ErrRefused
	case 93001, 93006, 93008:
		return sayCheckChat.With(), ErrRefused
	case 40004, 40005, 40006, 40007, 40008, 40009, 40011, 40033, 40058, 44001, 44004, 45001, 45002, 45007, 600039, 830002:
		return remedy, ErrRefused
	case -1, 45009, 45033:
		return remedy, ErrThrottled
	case 846607:
		return sayChatClosed.With(), ErrThrottled
	case 846604, 846605, 846608:
		return remedy, ErrExpired
	case codeNotSubscribed:
		return remedy, ErrDisconnected
	}
	return remedy, nil
}

// callerAddress finds this machine's address as WeCom saw it. Only errmsg has it.
func (e *Error) callerAddress() i18n.Text {
	_, rest, _ := strings.Cut(e.Message, "from ip:")
	rest, _, _ = strings.Cut(rest, ",")
	if addr, err := netip.ParseAddr(strings.TrimSpace(rest)); err == nil {
		return i18n.Plain(addr.String())
	}
	return sayOwnAddress.With()
}

func hasCode(err error, code int) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Code == code
}

// maxErrorText bounds what a server can put into an error, in bytes.
const maxErrorText = 512

// refusal returns nil for code 0.
func refusal(op string, code int, message string, secrets ...string) error {
	if code == 0 {
		return nil
	}
	return &Error{Op: op, Code: code, Message: scrub(message, secrets)}
}

// scrub makes the server's own words fit for an error.
func scrub(text string, secrets []string) string {
	return clip(redact.Remove(text, secrets...), maxErrorText)
}

// transportError drops the URL, whose query holds the credentials, from an
// error of net/http.
func transportError(op string, err error, secrets ...string) error {
	if withURL, ok := errors.AsType[*url.Error](err); ok {
		err = withURL.Err
	}
	if clean := scrub(err.Error(), secrets); clean != err.Error() {
		err = errors.New(clean)
	}
	return fmt.Errorf("wecom %s: %w", op, err)
}

// checkText refuses what WeCom would refuse, ignore or silently cut.
func checkText(text string, limit int) error {
	switch {
	case len(text) > limit:
		return fmt.Errorf("%w: the text has %d bytes and WeCom takes %d; split it", ErrRefused, len(text), limit)
	case strings.TrimSpace(text) == "":
		return fmt.Errorf("%w: the text is empty", ErrRefused)
	}
	return nil
}

// clip shortens s to at most n bytes of whole characters.
func clip(s string, n int) string {
	if len(s) <= n {
		return s
	}
	return strings.ToValidUTF8(s[:n], "")
}
