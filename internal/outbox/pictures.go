package outbox

import (
	"slices"

	"wegate/internal/agent"
)

// maxPictures bounds the pictures of a post on a channel that has no budget.
const maxPictures = 10

// addPictures adds to the post's files as many of its pictures as fit, after
// its text, in the sends that are left. The text says so if that is not all.
func (k *packer) addPictures(sendsLeft int) {
	p := &k.post
	if len(p.Pictures) == 0 {
		return
	}
	room := func() int {
		pieces := len(split(p.Text, k.limits))
		if pieces > sendsLeft {
			pieces = 2 // its opening, and the whole as a file
		}
		return max(0, min(maxPictures, sendsLeft-pieces-len(p.Files)))
	}
	if room() < len(p.Pictures) {
		p.Text = agent.Paragraphs(p.Text, k.lang.Say(sayPicturesLeftOut))
	}
	p.Files = slices.Concat(p.Files, p.Pictures[:min(len(p.Pictures), room())])
}
