package agent

// SenderVariable tells a command for whom it runs.
const SenderVariable = "WEGATE_SENDER"

// SenderEnv returns that variable, or none if no person set the command off.
func SenderEnv(sender string) []string {
	if sender == "" {
		return nil
	}
	return []string{SenderVariable + "=" + sender}
}
