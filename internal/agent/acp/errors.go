package acp

import (
	"cmp"
	"errors"
	"fmt"

	sdk "github.com/coder/acp-go-sdk"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/agent/stdio"
)

// JSON-RPC error codes.
const (
	codeAuthRequired   = -32000
	codeNotFound       = -32002
	codeMethodNotFound = -32601
)

// isRejection reports whether err is the agent's own answer to a request.
func isRejection(err error) bool {
	_, ok := errors.AsType[*sdk.RequestError](err)
	return ok
}

func hasCode(err error, code int) bool {
	r, ok := errors.AsType[*sdk.RequestError](err)
	return ok && r.Code == code
}

// explain turns a rejection into a *failure.Error, and leaves other errors alone.
func explain(err error) error {
	r, ok := errors.AsType[*sdk.RequestError](err)
	if !ok {
		return err
	}
	var data struct{ Details, Message, ErrorKind, CodexErrorInfo string }
	stdio.Decode(r.Data, &data)
	text := r.Message
	if detail := cmp.Or(data.Details, data.Message, string(r.Data)); detail != "" && detail != "null" {
		text += ": " + detail
	}
	if r.Code >= 400 && r.Code < 600 { // Gemini passes the provider's status on
		text = fmt.Sprintf("status %d: %s", r.Code, text)
	}
	refusal := failure.FromText(text)
	if refusal.Class != failure.Other {
		return refusal
	}
	switch {
	case r.Code == codeAuthRequired:
		refusal.Class = failure.Auth
	case data.ErrorKind == "billing_error":
		refusal.Class = failure.Billing
	case data.ErrorKind == "rate_limit":
		refusal.Class = failure.RateLimit
	case data.ErrorKind == "server_error":
		refusal.Class = failure.Overloaded
	case data.CodexErrorInfo == "usageLimitExceeded":
		refusal.Class = failure.UsageWindow
	}
	return refusal
}

// explainResume is explain for a session that was to be resumed. Half the
// agents report an unknown id as an internal error, so any rejection that is
// not a provider's counts as a lost session.
func explainResume(err error) error {
	explained := explain(err)
	if hasCode(err, codeNotFound) || isRejection(err) && failure.ClassOf(explained) == failure.Other {
		return fmt.Errorf("%w: %s", agent.ErrSessionLost, explained.Error())
	}
	return explained
}
