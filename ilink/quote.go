package ilink

import (
	"cmp"
	"crypto/md5" //nolint:gosec // the protocol's checksum
	"encoding/hex"
	"strings"
)

// Quote is the earlier message that an item refers to. Usually it has only an
// ID, to be looked up among those that Poll and Send returned. It is empty if the
// server says only that something was quoted.
type Quote struct {
	ID    string
	Title string // a summary
	Text  string // the whole quoted text, if it came along
	Media *Media

	partial *partial
}

// partial is a selection, from an occurrence of Start through one of End.
type partial struct {
	Start      string `json:"start"`
	StartIndex number `json:"startindex"`
	End        string `json:"end"`
	EndIndex   number `json:"endindex"`
	MD5        string `json:"quotemd5"`
}

func (r *wireRef) quote() *Quote {
	if r == nil {
		return nil
	}
	q := Quote{ID: string(r.ID), Title: r.Title}
	if r.Item != nil {
		item := r.Item.content()
		q.ID, q.Text, q.Media = cmp.Or(q.ID, string(r.Item.ID)), item.Text, item.Media
	}
	if q == (Quote{}) && r.Item == nil {
		return nil
	}
	q.partial = r.Partial
	return &q
}

// Selection returns the part of the quoted message's text that the user
// selected. It reports false if they quoted all of it, or the part is not in text.
func (q *Quote) Selection(text string) (string, bool) {
	p := q.partial
	if p == nil {
		return "", false
	}
	start := occurrence(text, p.Start, p.StartIndex, 0)
	if start < 0 {
		return "", false
	}
	// The end is counted from the top or from the start; the checksum says which.
	for _, from := range []int{0, start + len(p.Start)} {
		end := occurrence(text, p.End, p.EndIndex, from)
		if end < start {
			continue
		}
		part := text[start : end+len(p.End)]
		sum := md5.Sum([]byte(part)) //nolint:gosec // the protocol's checksum
		if p.MD5 == "" || strings.EqualFold(p.MD5, hex.EncodeToString(sum[:])) {
			return part, true
		}
	}
	return "", false
}

// occurrence returns where s occurs for the nth time, counting from 0, or -1.
func occurrence(text, s string, n number, from int) int {
	for ; s != "" && n >= 0; n-- {
		i := strings.Index(text[from:], s)
		if i < 0 {
			break
		}
		if n == 0 {
			return from + i
		}
		from += i + len(s)
	}
	return -1
}
