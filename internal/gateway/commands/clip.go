package commands

import (
	"wegate/internal/notes/clip"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

var clipPage = command{
	name: "clip", alias: "剪藏", audience: everyone, takes: words, runsOn: true, yields: true, run: runClip,
	help:    i18n.Phrase{ZH: "把链接里的文章连同图片存成笔记", EN: "saves a link's article as a note, with its pictures"},
	example: i18n.Phrase{ZH: "/剪藏 https://example.com/article 周末看", EN: "/clip https://example.com/article for the weekend"},
}

var (
	sayWhatToClip = i18n.Phrase{
		ZH: "请在 /clip 后面贴上以 http:// 或 https:// 开头的链接。公众号文章可以点右上角的“…”，选“复制链接”。",
		EN: "Put a link that starts with http:// or https:// after /clip. In a WeChat article, tap “…” and Copy Link.",
	}
	sayTooManyLinks = i18n.Phrase{ZH: "一次最多剪藏 %d 个链接，请分几次发。", EN: "One message can clip %d links. Send the rest in another."}
)

// runClip clips the links that follow the command, or else those of the message that it quotes.
func runClip(r *Request) (Outcome, error) {
	text := r.args
	if quote := r.Message.Quote; quote != nil && len(clip.ParseMessage(text).Links) == 0 {
		for _, link := range clip.ParseMessage(quote.Text).Links {
			text += " " + link.String()
		}
	}
	switch links := clip.ParseMessage(text).Links; {
	case len(links) == 0:
		return reply(r.say(sayWhatToClip))
	case len(links) > clip.MaxLinks:
		return reply(r.say(sayTooManyLinks, clip.MaxLinks))
	}
	return Outcome{Turn: &Turn{Text: text, Plan: store.Plan{Capture: true, Clip: true}}}, nil
}
