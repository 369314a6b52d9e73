package windows

// Wine 8 has no POSIX delete, and does not say so in the way that Go expects.
func init() { TestDeleteatFallback = true }
