package chat

import "wegate/routing"

// Terminal is the conversation of whoever runs wegate's commands.
var Terminal = Conversation{Channel: routing.Terminal}

// Traits are what holds for every conversation on one kind of channel. Code
// outside package channel asks for these, and never for the kind.
type Traits struct {
	// Program says that the sender is a program. Nobody can be asked for
	// approval, and an answer that wegate refuses is explained as ordinary text.
	Program bool
	// AlwaysOwner says that every sender is the owner.
	AlwaysOwner bool
	// Messenger says that a person reads the conversation in a chat app, so it
	// can be written to unasked. Any other conversation can only be answered.
	Messenger bool
}
