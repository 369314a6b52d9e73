package api

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"strings"
	"sync/atomic"

	"golang.org/x/time/rate"

	"wegate/internal/chat"
	"wegate/routing"
)

// maxOpenRequests is how many requests of one client may be in progress.
const maxOpenRequests = 32

type client struct {
	conversation chat.Conversation
	digest       [sha256.Size]byte // of its token
	limiter      *rate.Limiter
	open         atomic.Int32
}

func newClients(tokens map[string]string, perMinute int) []*client {
	limit := rate.Inf
	if perMinute > 0 {
		limit = rate.Limit(perMinute) / 60
	}
	var clients []*client
	for name, token := range tokens {
		clients = append(clients, &client{
			conversation: chat.Conversation{Channel: routing.API, ID: name},
			digest:       sha256.Sum256([]byte(token)),
			limiter:      rate.NewLimiter(limit, perMinute),
		})
	}
	return clients
}

// authenticate returns the client whose token a request bears, or nil. It
// compares digests, and all of them, so its time tells nothing about any token.
func authenticate(clients []*client, r *http.Request) (found *client) {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	token = strings.TrimSpace(token)
	if !strings.EqualFold(scheme, "Bearer") || token == "" {
		return nil
	}
	digest := sha256.Sum256([]byte(token))
	for _, cl := range clients {
		if subtle.ConstantTimeCompare(digest[:], cl.digest[:]) == 1 {
			found = cl
		}
	}
	return found
}
