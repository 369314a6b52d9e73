package redact_test

import (
	"strings"
	"testing"

	"wegate/internal/util/redact"
)

func TestFilter(t *testing.T) {
	var f redact.Filter
	f.Learn("k3y-7ch", "abc123", "none", "ollama", "", "p@ss word")
	f.Learn("abc123-and-more")                 // a later config's, which holds an earlier one
	for text, want := range map[string]string{ //nolint:gosec // made-up keys
		"the key is k3y-7ch.":     "the key is [redacted].",
		"abc123 abc123-and-more":  "[redacted] [redacted]",
		"GET /?pw=p%40ss+word":    "GET /?pw=[redacted]",
		"none of ollama's models": "none of ollama's models",
		"sk-looks-like-a-key-123": "sk-looks-like-a-key-123",
	} {
		if got := f.Clean(text); got != want {
			t.Errorf("Clean(%q) = %q, want %q", text, got, want)
		}
	}
	if got := f.CleanError("k3y-7ch or sk-looks-like-a-key-123"); got != "[redacted] or [redacted]" {
		t.Errorf("CleanError gave %q", got)
	}
	var log strings.Builder
	if n, err := f.Writer(&log).Write([]byte("k3y-7ch\n")); n != 8 || err != nil || log.String() != "[redacted]\n" {
		t.Errorf("Writer wrote %q: %d, %v", log.String(), n, err)
	}
}

func TestErrorRemovesASecretAndItsPieces(t *testing.T) {
	for _, c := range []struct{ text, secret, want string }{
		{"bad key k3y-7ch", "k3y-7ch", "bad key [redacted]"},
		{"bad key 0123456789…", "0123456789abcdefghij", "bad key [redacted]…"},
		{"is ollama running?", "ollama", "is ollama running?"},
	} {
		if got := redact.Error(c.text, c.secret); got != c.want {
			t.Errorf("Error(%q, %q) = %q, want %q", c.text, c.secret, got, c.want)
		}
	}
}

func TestErrorRemovesWhatIsShapedLikeAKey(t *testing.T) {
	const own = "Zq81LmPw0aXy77Tb"
	for text, want := range map[string]string{ //nolint:gosec // made-up keys
		"bad key " + own + "!":                             "bad key [redacted]!",
		"ends in " + own[6:]:                               "ends in [redacted]",
		"Your api key: ****77Tb is invalid":                "Your api key: [redacted] is invalid",
		"provided: sk-ab12*******wxyz.":                    "provided: [redacted].",
		"account <ak-f1abcdefgh12> is suspended":           "account <[redacted]> is suspended",
		"got Bearer abcdefghijklmnop0123":                  "got Bearer [redacted]",
		"GET /v1?key=abcdefghijklmnop0123&alt=sse":         "GET /v1?key=[redacted]&alt=sse",
		"0123456789abcdef0123456789abcdef.AbCdEfGhIjKlMnO": "[redacted]",
		"ollama: the task-management token is 余额":          "ollama: the task-management token is 余额",
	} {
		if got := redact.Error(text, own, "ollama", ""); got != want {
			t.Errorf("Error(%q) = %q, want %q", text, got, want)
		}
	}
}
