package presets

import "wegate/internal/agent/failure"

// giveUp returns the refusal behind an agent's retries, or nil while it is worth
// waiting for another. No retry mends a balance, a key or a used-up allowance.
func giveUp(cause string, triedEnough bool) error {
	refusal := failure.FromText(cause)
	if c := refusal.Class; triedEnough || c == failure.Billing || c == failure.Auth || c == failure.UsageWindow {
		return refusal
	}
	return nil
}
