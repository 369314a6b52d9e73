package agent

// ResumeState is where one agent stands in a session. It is stored between turns.
type ResumeState struct {
	Resume string `json:"resume,omitempty"` // the agent's own id for the session
	Digest string `json:"digest,omitempty"` // of the standing briefing that it has been told
	Turn   int64  `json:"turn,omitempty"`   // the last turn that it took part in

	Context ContextUse `json:"context,omitzero"` // after that turn
	// Adopted says that the session began elsewhere, as in a terminal.
	Adopted bool `json:"adopted,omitempty"`
	// Model is the one that had been chosen for that turn, if any.
	Model string `json:"model,omitempty"`
	// NoPictures says that this model has refused a picture.
	NoPictures bool `json:"no_pictures,omitempty"`
}
