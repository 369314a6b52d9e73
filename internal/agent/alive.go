package agent

// LivenessChecker is a Session that can die between turns, because its process crashed
// or was killed for another session's sake. Its owner then opens it again,
// so that the next message does not fail for something that happened before it.
type LivenessChecker interface {
	// Alive reports whether the session can still take a turn. It does not block.
	Alive() bool
}
