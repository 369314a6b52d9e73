package agent

import (
	"path/filepath"
	"strings"
)

// IsRecording reports whether one of a Message's Files is the audio of a voice
// message, in a format that neither Obsidian nor a model can play.
func IsRecording(path string) bool {
	extension := filepath.Ext(path)
	return strings.HasPrefix(filepath.Base(path), "voice-") && (extension == ".silk" || extension == ".amr")
}
