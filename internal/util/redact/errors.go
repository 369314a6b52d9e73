package redact

import (
	"regexp"
	"strings"
	"sync"
)

// MinPiece is the length from which [Error] removes a piece of a secret.
const MinPiece = 8

var keyShapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`[\w-]*\*{3,}[\w-]+|[\w-]+\*{3,}`, // masked by the provider, with the ends left in
		`\b(?:sk|ak|pk|xai|gsk|hf|nvapi|ghp|csk)[-_][\w*.-]{7,}\w`,
		`\bAIza[\w-]{16,}`,
		`\beyJ[\w-]{8,}\.[\w.-]+`,
		`\b[0-9a-f]{32}\.\w{12,}`,
		`\borg[-_][A-Za-z0-9]{16,}`,
		`(?i:(bearer |(?:api[ _-]?key|token|secret|[?&]key)["']?(?: provided)?\s*[:=]\s*["']?))[\w.+/=-]{16,}`,
	}, "|"))
})

// Error removes from an error's text the given secrets, pieces of them, and
// whatever else is shaped like a key or an account id. It would take too much
// from ordinary text.
func Error(text string, secrets ...string) string {
	for _, secret := range secrets {
		if IsSecret(secret) {
			text = removePieces(Remove(text, secret), secret)
		}
	}
	return keyShapes().ReplaceAllString(text, "${1}"+Mark)
}

// removePieces replaces every run of MinPiece bytes or more that occurs in secret.
func removePieces(text, secret string) string {
	var b strings.Builder
	for i := 0; i < len(text); {
		end := i + MinPiece
		if end > len(text) || !strings.Contains(secret, text[i:end]) {
			b.WriteByte(text[i])
			i++
			continue
		}
		for end < len(text) && strings.Contains(secret, text[i:end+1]) {
			end++
		}
		b.WriteString(Mark)
		i = end
	}
	return b.String()
}
