package model

import (
	"encoding/base64"
	"path/filepath"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/util/filetype"
)

const (
	maxPictures     = 9
	maxPictureBytes = 10 << 20 // for the pictures of one turn together
	unseenNote      = "\n\n(You cannot see some or all of the attached pictures. Say so if it matters, and do not guess what they show.)"
)

type picture struct {
	path string
	url  string // a data URL
}

// attach adds the messages' pictures to ask, or a note that they are missing.
func (m *model) attach(ask *message, messages []agent.Message) {
	var files []string
	for _, msg := range messages {
		files = append(files, msg.Files...)
	}
	var all bool
	if ask.pictures, all = m.loadPictures(files); !all {
		ask.Content += unseenNote
	}
}

// loadPictures returns the pictures among files that the model can be shown,
// and whether those are all of them.
func (m *model) loadPictures(files []string) (pictures []picture, all bool) {
	all = true
	room := int64(maxPictureBytes)
	for _, file := range files {
		if !slices.Contains([]string{".jpg", ".jpeg", ".png", ".gif", ".webp", ".heic", ".bmp"}, strings.ToLower(filepath.Ext(file))) {
			continue
		}
		if m.Vision != nil && !*m.Vision || len(pictures) == maxPictures {
			return pictures, false
		}
		var data []byte
		if at, err := locate(m.Dir, file); err == nil {
			data, _ = at.read(room) // one that cannot be read is no picture below
		}
		kind := filetype.Of(data)
		if !kind.IsWebImage() {
			all = false
			continue
		}
		room -= int64(len(data))
		pictures = append(pictures, picture{file, "data:" + kind.Media + ";base64," + base64.StdEncoding.EncodeToString(data)})
	}
	return pictures, all
}

// mayRefusePictures reports whether a request might pass without its pictures.
// Providers word that refusal in every possible way.
func mayRefusePictures(e *failure.Error) bool {
	return e.Class == failure.ContextLength || e.Class == failure.Other && e.Cause != failure.Garbled ||
		e.Class == failure.Overloaded && mentions(e, "image", "vision", "multimodal")
}

// dropPictures reports whether there were any.
func (c *conversation) dropPictures() bool {
	dropped := false
	for _, turn := range append(slices.Clone(c.past), c.current) {
		if ask := &turn[0]; len(ask.pictures) > 0 {
			ask.Content = text(strings.TrimSuffix(string(ask.Content), unseenNote) + unseenNote)
			ask.pictures, dropped = nil, true
		}
	}
	return dropped
}
