package agent

// Preparation is what one preparer added to a turn. It is stored with the turn.
type Preparation struct {
	By    string   `json:"by"`              // the preparer's name
	Text  string   `json:"text,omitempty"`  // for the agent, after the header
	Files []string `json:"files,omitempty"` // absolute paths, given as attachments
	// Remark is a line for the user, below the answer.
	Remark string `json:"remark,omitempty"`
}
