package ilinktest

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// render gives a message its wire form, and puts its media on the CDN.
func (p *Phone) render(m Message) object {
	items := []object{}
	for i := range m.Items {
		item := p.renderItem(&m.Items[i])
		if !m.NoID {
			item["msg_id"] = "v1:33" + m.ID + strconv.Itoa(i)
		}
		items = append(items, item)
	}
	b := p.owner.bot
	msg := object{
		"seq": len(b.log) + 1, "from_user_id": p.UserID, "to_user_id": b.id, "client_id": "phone-" + m.ID,
		"create_time_ms": m.At.UnixMilli(), "update_time_ms": p.s.now().UnixMilli(), "delete_time_ms": 0,
		"session_id": "", "group_id": m.Group, "message_type": 1, "message_state": 2,
		"context_token": m.ContextToken, "root_id": 0, "parent_id": 0, "item_list": items,
	}
	if !m.NoID {
		msg["message_id"] = p.s.wireID(m.ID)
	}
	if m.FromBot {
		msg["message_type"] = 2
	}
	return msg
}

func (p *Phone) renderItem(i *Item) object {
	item := object{"type": i.Kind, "is_completed": true, "button_item_list": []any{}, "at_bot_username_list": []any{}}
	switch i.Kind {
	case KindText:
		item["text_item"] = object{"text": i.Text}
	case KindImage:
		image := object{"media": p.renderMedia(i), "mid_size": len(i.Data)}
		if i.Quirks&(NoKey|RawKey) == 0 {
			image["aeskey"] = i.stored.claimedKey
		}
		item["image_item"] = image
	case KindVoice: // labelled as real clips are, which is wrongly
		voice := object{"media": p.renderMedia(i), "encode_type": 4, "sample_rate": 16000, "playtime": 1200}
		if i.Text != "" {
			voice["text"] = i.Text
		}
		item["voice_item"] = voice
	case KindFile:
		item["file_item"] = object{"media": p.renderMedia(i), "file_name": i.Name, "md5": md5Hex(i.Data), "len": strconv.Itoa(len(i.Data))}
	case KindVideo:
		item["video_item"] = object{"media": p.renderMedia(i), "video_md5": md5Hex(i.Data), "video_size": len(i.Data)}
	default:
		item["unknown_item"] = object{}
	}
	if i.Quote != nil {
		item["ref_msg"] = p.renderQuote(i.Quote)
	}
	return item
}

func (p *Phone) renderQuote(q *Quote) object {
	ref, item := object{}, object{"type": 8, "create_time_ms": p.s.now().UnixMilli()}
	if q.Inline != nil {
		inline := *q.Inline
		item = p.renderItem(&inline)
	} else if q.ID != "" {
		item["type"] = 0
	}
	if q.ServerID {
		ref["svr_id"] = p.s.wireID(q.ID)
	} else if q.ID != "" {
		item["msg_id"] = q.ID
	}
	if !q.ServerID || q.Inline != nil {
		ref["message_item"] = item
	}
	if q.Title != "" {
		ref["title"] = q.Title
	}
	if q.Part != nil {
		ref["partial_text"] = q.Part.render()
	}
	return ref
}

func (s *Selection) render() object {
	part := s.Text[s.From:s.To]
	_, startSize := utf8.DecodeRuneInString(part)
	_, endSize := utf8.DecodeLastRuneInString(part)
	start, end := part[:startSize], part[len(part)-endSize:]
	countFrom := 0
	if s.Relative {
		countFrom = s.From + startSize
	}
	partial := object{
		"start": start, "startindex": strings.Count(s.Text[:s.From], start),
		"end": end, "endindex": strings.Count(s.Text[countFrom:s.To], end) - 1,
	}
	if !s.NoMD5 {
		partial["quotemd5"] = md5Hex([]byte(part))
	}
	return partial
}
