package login

import (
	"time"

	"wegate/internal/util/i18n"
)

// Kind is what a login is waiting for, or what has just happened.
type Kind string

// The kinds of step.
const (
	Connecting  Kind = "connecting"  // the server is slow to give a QR code
	Scan        Kind = "scan"        // there is a new Link to show
	Scanned     Kind = "scanned"     // the user must confirm on the phone
	NeedCode    Kind = "need-code"   // Options.Codes is being read
	Waiting     Kind = "waiting"     // for another reason, which Say gives
	Unreachable Kind = "unreachable" // the server does not answer; the login goes on trying
	Expired     Kind = "expired"     // the QR code ran out
	Blocked     Kind = "blocked"     // the QR code had too many wrong digit codes
	Linked      Kind = "linked"      // Run is about to return its Result
)

// Step is the state of a login. The latest one is enough to draw a page.
type Step struct {
	Kind     Kind
	Link     string    // what the current QR code holds; empty while there is none
	Deadline time.Time // when the login gives up

	phrase  i18n.Phrase // which tells the steps apart
	text    i18n.Text
	restart i18n.Phrase
}

// Say tells the user what is happening, and what to do.
func (s Step) Say(lang i18n.Language) string { return s.text.In(lang) }

// Restart says why the current QR code replaced another. It is empty for the first.
func (s Step) Restart(lang i18n.Language) string { return lang.Say(s.restart) }

// Error is why a login failed.
type Error struct {
	text  i18n.Text
	cause error
}

// Say gives the cause and the remedy.
func (e *Error) Say(lang i18n.Language) string { return e.text.In(lang) }

func (e *Error) Error() string { return e.Say(i18n.English) }

func (e *Error) Unwrap() error { return e.cause }
