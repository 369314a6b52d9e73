package api

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"time"

	"wegate/internal/agent/failure"
	"wegate/internal/chat"
)

// refusal is an error in OpenAI's shape.
type refusal struct {
	Message string  `json:"message"`
	Type    string  `json:"type"`
	Param   *string `json:"param"` // always null; clients expect the field
	Code    string  `json:"code"`

	status     int
	retryAfter int  // seconds
	final      bool // a retry would run the turn again
}

type errorBody struct {
	Error *refusal `json:"error"`
}

func refuse(status int, code, format string, args ...any) *refusal {
	kind := "invalid_request_error"
	switch {
	case status == http.StatusUnauthorized:
		kind = "authentication_error"
	case status == http.StatusPaymentRequired:
		kind = "insufficient_quota"
	case status == http.StatusForbidden:
		kind = "permission_error"
	case status == http.StatusTooManyRequests:
		kind = "rate_limit_error"
	case status >= http.StatusInternalServerError:
		kind = "server_error"
	}
	return &refusal{Message: fmt.Sprintf(format, args...), Type: kind, Code: code, status: status}
}

func badRequest(format string, args ...any) *refusal {
	return refuse(http.StatusBadRequest, "invalid_request", format, args...)
}

// turnFailed is the error for an answer that only says why there is none.
func turnFailed(out chat.Outgoing) *refusal {
	// A provider that refuses wegate's key is a 502 too: 401 would blame the client's.
	status := http.StatusBadGateway
	switch failure.Class(out.Failure) {
	case chat.NotAdmitted:
		status = http.StatusForbidden
	case failure.Billing:
		status = http.StatusPaymentRequired
	case failure.RateLimit, failure.UsageWindow:
		status = http.StatusTooManyRequests
	case failure.Overloaded:
		status = http.StatusServiceUnavailable
	case failure.ContextLength:
		status = http.StatusBadRequest
	}
	e := refuse(status, out.Failure, "%s", out.Text)
	e.final = true
	return e
}

func (e *refusal) write(w http.ResponseWriter) {
	if e.final {
		w.Header().Set("X-Should-Retry", "false")
	}
	if e.retryAfter > 0 {
		w.Header().Set("Retry-After", strconv.Itoa(e.retryAfter))
	}
	if e.status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	writeJSON(w, e.status, errorBody{e})
}

func writeJSON(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	// Either call fails only if the client has gone, and then nobody is left to tell.
	_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(writeTimeout))
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body)
}
