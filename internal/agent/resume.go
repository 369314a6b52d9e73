package agent

// ResumeState is where one agent stands in a session. It is stored between turns.
type ResumeState struct {
	Resume string `json:"resume,omitempty"` // the agent's own id for the session
	Digest string `json:"digest,omitempty"` // of the standing briefing that it has been told
	Turn   int64  `json:"turn,omitempty"`   // the last turn that it took part in

	Context ContextUse `json:"context,omitzero"` // after that turn
	// NoPictures says that the session's model has refused a picture.
	NoPictures bool `json:"no_pictures,omitempty"`
}
