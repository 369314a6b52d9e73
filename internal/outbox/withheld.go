package outbox

import "wegate/internal/store"

// Withheld reports whether a send cannot go until the user next writes.
func Withheld(s store.Send) bool { return s.Detail == whyHeld || s.Detail == whyReserved }
