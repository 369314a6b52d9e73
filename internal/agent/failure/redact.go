package failure

import "wegate/internal/util/redact"

// Redacted is [redact.Mark], and MinSecret is [redact.MinPiece].
const (
	Redacted  = redact.Mark
	MinSecret = redact.MinPiece
)

// Redact is [redact.Error].
func Redact(text string, secrets ...string) string { return redact.Error(text, secrets...) }
