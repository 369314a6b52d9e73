package document

import (
	"strings"
	"unicode/utf8"
)

// partSize is the most bytes in a part: about 8,000 Chinese characters.
const partSize = 24 << 10

// Parts splits a text into pieces that fit into a prompt or a tool's result. It
// cuts between lines where it can.
func Parts(text string) (parts []string) {
	for len(text) > partSize {
		end := strings.LastIndexByte(text[:partSize], '\n') + 1
		if end < partSize/2 {
			end = partSize
			for end > partSize-utf8.UTFMax && !utf8.RuneStart(text[end]) {
				end--
			}
		}
		parts = append(parts, text[:end])
		text = text[end:]
	}
	return append(parts, text)
}
