package stdio

import (
	"os"

	"wegate/internal/agent"
	"wegate/internal/util/filetype"
)

// Other pictures still reach the agent, as paths in the header.
const (
	maxPictureBytes = 3 << 20 // providers refuse more than 5 MB in base64
	maxPictures     = 5
)

// Picture is an attached file that a model can look at.
type Picture struct {
	Path      string
	MediaType string
}

// Pictures returns the prompt's first few small pictures. It goes by what a
// file holds, not by its name.
func Pictures(p agent.Prompt) []Picture {
	if p.NoPictures {
		return nil
	}
	var pictures []Picture
	for _, m := range p.Messages {
		for _, path := range m.Files {
			if len(pictures) == maxPictures {
				return pictures
			}
			if kind := typeIfSmall(path); kind.IsWebImage() {
				pictures = append(pictures, Picture{path, kind.Media})
			}
		}
	}
	return pictures
}

// typeIfSmall returns the type of a file, or none if it is large or unreadable.
func typeIfSmall(path string) filetype.Type {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxPictureBytes {
		return filetype.Type{}
	}
	f, err := os.Open(path)
	if err != nil {
		return filetype.Type{}
	}
	defer f.Close()
	return filetype.Read(f)
}
