package tools

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"wegate/internal/util/safefs"
)

const sendFileName = "send_file"

var sendFile = Tool{
	Name:        sendFileName,
	Description: "Send a file from this project to the user, together with your reply.",
	Schema: `{"type":"object","required":["path"],"properties":{
		"path":{"type":"string","description":"Absolute, or relative to the project."}}}`,
	Audience: Everyone,
	Reads:    true,
	Call:     withArgs(callSendFile),
}

// MaxFiles is how many files one answer can carry.
const MaxFiles = 10

func callSendFile(_ context.Context, t *Turn, args struct{ Path string }) (string, error) {
	path, err := t.SendablePath(args.Path)
	if err != nil {
		return "", err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.files) >= MaxFiles {
		return "", fmt.Errorf("one reply can carry %d files: put the rest in an archive", MaxFiles)
	}
	if !slices.Contains(t.files, path) {
		t.files = append(t.files, path)
	}
	return "It will be sent with your reply. Leave it in place until then.", nil
}

// FilesToSend returns the files that the agent has asked to send. Each is
// checked again, since it may have been replaced by a link.
func (t *Turn) FilesToSend() []string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var paths []string
	for _, name := range t.files {
		if path, err := t.SendablePath(name); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// SendablePath returns the path of a file that may be sent.
func (t *Turn) SendablePath(name string) (string, error) {
	if !t.offers(sendFileName) {
		return "", errors.New("this project sends no files to guests")
	}
	return t.disclosablePath(name)
}

// disclosablePath returns the path of a file whose content may leave: one inside the
// project, and not wegate's own, should its home lie there. Guests get fewer.
func (t *Turn) disclosablePath(name string) (string, error) {
	path, err := safefs.Resolve(t.Project.Dir, name)
	if err != nil {
		return "", fmt.Errorf("only files inside %s can be sent: %w", t.Project.Dir, err)
	}
	if t.inHome(path) && !t.inHome(t.Project.Dir) {
		return "", errors.New("wegate's own files cannot be sent")
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a file", path)
	}
	if !t.Private {
		if err := t.checkForGuests(path); err != nil {
			return "", err
		}
	}
	return path, nil
}

// LocatePicture finds a picture that a text embeds, if it may be sent.
func (t *Turn) LocatePicture(target string) (string, bool) {
	if path, err := t.SendablePath(target); err == nil {
		return path, true
	}
	found, ok := t.Project.OpenVault().Locate(target)
	if !ok {
		return "", false
	}
	path, err := t.SendablePath(found)
	return path, err == nil
}

func (t *Turn) inHome(path string) bool {
	_, err := safefs.Resolve(t.Config.Home, path)
	return err == nil
}
