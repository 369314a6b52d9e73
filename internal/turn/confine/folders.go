package confine

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"time"
)

// FolderName is the folder in wegate's home for guests' histories and for
// confined programs' temporary files.
const FolderName = "sandbox"

// FolderOf returns the folder with all that agents keep of a guest's or a group's conversation.
func FolderOf(home, conversation string) string {
	return filepath.Join(home, FolderName, shortName(conversation))
}

func (t Turn) folder(agentName string) string {
	conversation := t.Conversation
	if !t.Shared {
		conversation = "owner"
	}
	return filepath.Join(FolderOf(t.Config.Home, conversation), shortName(agentName+"\x00"+t.Project.Dir))
}

func (t Turn) temp(agentName string) string { return filepath.Join(t.folder(agentName), "tmp") }

// shortName leaves room in the path of a socket.
func shortName(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}

// Prune removes the folders that no turn has used since a time.
func Prune(home string, before time.Time) error {
	conversations, _ := os.ReadDir(filepath.Join(home, FolderName)) // there may be none
	for _, conversation := range conversations {
		parent := filepath.Join(home, FolderName, conversation.Name())
		folders, _ := os.ReadDir(parent)
		for _, folder := range folders {
			if info, err := folder.Info(); err != nil || !info.ModTime().Before(before) {
				continue
			}
			if err := os.RemoveAll(filepath.Join(parent, folder.Name())); err != nil {
				return err
			}
		}
		_ = os.Remove(parent) // only if it is empty
	}
	return nil
}
