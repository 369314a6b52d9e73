package stdio

import (
	"io"
	"net/http"
	"os"

	"wegate/internal/agent"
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
	var pictures []Picture
	for _, m := range p.Messages {
		for _, path := range m.Files {
			if len(pictures) == maxPictures {
				return pictures
			}
			switch mediaType := sniffSmall(path); mediaType {
			case "image/png", "image/jpeg", "image/gif", "image/webp":
				pictures = append(pictures, Picture{path, mediaType})
			}
		}
	}
	return pictures
}

// sniffSmall returns the media type of a file, or "" if it is large or unreadable.
func sniffSmall(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxPictureBytes {
		return ""
	}
	f, err := os.Open(path)
	if err != nil {
		return ""
	}
	defer f.Close()
	head := make([]byte, 512)
	n, _ := io.ReadFull(f, head)
	return http.DetectContentType(head[:n])
}
