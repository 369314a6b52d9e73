// Package redact keeps secrets out of logs, chats and records.
package redact

import (
	"net/url"
	"strings"
)

// Mark stands where a secret was.
const Mark = "[redacted]"

// minSecret is the length below which a value is too likely to occur by chance.
const minSecret = 6

// IsSecret reports whether a value that was given as a secret is worth
// removing from ordinary text. Placeholders such as "none" are not, and nor is
// "ollama", which that program's guide gives as the key to send.
func IsSecret(value string) bool { return len(value) >= minSecret && value != "ollama" }

// Remove replaces each secret, however short, both as it is and as it would be
// written in a URL's query.
func Remove(text string, secrets ...string) string {
	for _, secret := range secrets {
		if secret == "" {
			continue
		}
		text = strings.ReplaceAll(text, secret, Mark)
		if escaped := url.QueryEscape(secret); escaped != secret {
			text = strings.ReplaceAll(text, escaped, Mark)
		}
	}
	return text
}
