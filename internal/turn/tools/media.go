package tools

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/agent"
)

// SendableMedia returns the path of a file that an answer's MEDIA: line names, if
// send_file would send it.
func (t *Turn) SendableMedia(name string) (string, error) {
	if !slices.ContainsFunc(t.Offered(), func(tool agent.Tool) bool { return tool.Name == sendFile.Name }) {
		return "", errors.New("files cannot be sent in this conversation")
	}
	if rest, ok := strings.CutPrefix(name, "~/"); ok {
		name = filepath.Join(agent.Launch{Env: t.Config.ChildEnv(nil)}.Home(), rest)
	}
	return t.SendablePath(name)
}
