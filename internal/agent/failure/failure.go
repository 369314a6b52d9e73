// Package failure sorts the errors of model providers by what the user can do
// about them.
package failure

import (
	"errors"
	"time"
)

// Class is a kind of failure. Its value is the error_class of a turn.
type Class string

// The classes.
const (
	Billing       Class = "billing"      // someone must pay, renew or raise a cap
	UsageWindow   Class = "usage_window" // an allowance that resets in hours or days
	RateLimit     Class = "rate_limit"   // clears in seconds or minutes
	Auth          Class = "auth"
	Overloaded    Class = "overloaded"
	ContextLength Class = "context_length"
	Other         Class = "other"
)

// Temporary reports whether trying again shortly may work.
func (c Class) Temporary() bool { return c == RateLimit || c == Overloaded }

// Cause narrows a class down where the remedy differs from the usual one.
type Cause string

// The causes. Most errors have none.
const (
	SpendCap      Cause = "spend_cap"      // a cap was reached; there may be money left
	PlanExpired   Cause = "plan_expired"   // a subscription must be renewed
	PlanEndpoint  Cause = "plan_endpoint"  // no money, or a plan's key at the general endpoint
	Membership    Cause = "membership"     // the plan could not be verified
	ExtraUsage    Cause = "extra_usage"    // the request was not counted against the subscription
	FairUse       Cause = "fair_use"       // throttled until the user appeals
	NoRoute       Cause = "no_route"       // a relay has no upstream for the model
	Filtered      Cause = "filtered"       // a content filter
	Region        Cause = "region"         // not served where the user is
	ClientRefused Cause = "client_refused" // only listed programs may use the endpoint
	NotFound      Cause = "not_found"      // no such model or address
	NoModel       Cause = "no_model"       // the provider says that it has no such model
	NoTools       Cause = "no_tools"       // the model, or its server, cannot call tools
	Stalled       Cause = "stalled"        // silent for longer than stall_timeout
	Unreachable   Cause = "unreachable"    // no connection, or no answer in time
	ProxyLogin    Cause = "proxy_login"    // a proxy wants a user name and password
	Garbled       Cause = "garbled"        // a web page, an empty body or a cut stream
)

// Error is a provider's refusal.
type Error struct {
	Class    Class
	Cause    Cause
	Status   int    // the HTTP status; zero if unknown
	Provider string // "DeepSeek", or the endpoint's host; empty if unknown
	Model    string // the name that was asked for; empty if unknown
	// Detail is the provider's own message, short and with keys removed. It goes
	// into the turn's record, never into chat.
	Detail     string
	RetryAfter time.Duration // zero if not stated
	ResetsAt   time.Time     // when a usage window reopens; zero if not stated
}

func (e *Error) Error() string { return string(e.Class) + ": " + e.Detail }

// ClassOf returns the class of any error from an agent.
func ClassOf(err error) Class {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Class
	}
	return Other
}
