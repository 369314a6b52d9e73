package outbox

import (
	"cmp"
	"slices"
	"strings"

	"wegate/internal/chat"
	"wegate/internal/store"
)

// digest turns the ranked notices that were held into one post, bad changed
// first, so that a backlog costs few sends. It reports whether it did.
func (o *Outbox) digest(waiting []store.Send) (bool, error) {
	var held []store.Send
	posts := map[string]bool{}
	for _, s := range waiting {
		if s.Held && s.Rank != store.Unranked {
			held = append(held, s)
			posts[s.Post] = true
		}
	}
	if len(posts) < 2 {
		return false, nil
	}
	slices.SortStableFunc(held, func(a, b store.Send) int { return cmp.Compare(a.Rank, b.Rank) })

	var text strings.Builder
	text.WriteString(o.opts.Language().Say(sayDigest, len(posts)))
	for i, s := range held {
		if i == 0 || s.Post != held[i-1].Post {
			text.WriteString("\n\n---")
		}
		text.WriteString("\n\n" + s.Text)
	}
	prepared := o.Prepare(Post{To: held[0].To, Purpose: chat.Notice, Text: text.String()})
	for i := range held {
		held[i].State, held[i].Detail = store.Merged, prepared.Post
	}
	if err := o.Commit(func(tx *store.Tx) error { return tx.SetSends(held) }, prepared); err != nil {
		return false, err
	}
	for _, s := range held {
		o.spool().remove(s)
	}
	return true, nil
}
