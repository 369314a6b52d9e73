package wecom

import (
	"cmp"
	"encoding/json"
	"time"

	"github.com/silenceper/wechat/v2/work/kf/syncmsg"
)

// The limits on one chat record, together with the records inside it.
const (
	MaxRecordItems = 500
	MaxRecordDepth = 5 // records, the outermost included
)

// Content is what a customer's message, or an item of a chat record, holds. At
// most one field is set, and none if it is of a kind that cannot be read.
type Content struct {
	Text        string
	Media       *Media
	Link        *Link
	Location    *Location
	Post        *ChannelsPost
	MiniProgram *MiniProgram
	Record      *Record
}

// Link is a card that leads to an article or another page.
type Link struct{ Title, Description, URL string }

// Location is a place on the map.
type Location struct {
	Name, Address       string
	Latitude, Longitude float64
}

// ChannelsPost is a post in Channels (视频号). WeCom does not give its video.
type ChannelsPost struct {
	Author string `json:"nickname"`
	Title  string `json:"title"`
}

// MiniProgram is a card that opens a mini program.
type MiniProgram struct{ Title string }

// Record is a chat record (聊天记录): messages that were forwarded as one.
type Record struct {
	Title string
	Items []RecordItem
	// Damaged counts the items that are not valid JSON, and Omitted those that
	// are past [MaxRecordItems] or [MaxRecordDepth].
	Damaged, Omitted int
}

// RecordItem is one message in a [Record].
type RecordItem struct {
	Sender string
	SentAt time.Time // zero if WeCom does not say
	Content
}

// contentReader reads one message, with all the records inside it.
type contentReader struct{ items int }

// read takes a message of a type. depth counts the records around it.
func (r *contentReader) read(msgtype string, data []byte, depth int) Content {
	switch msgtype {
	case "text":
		return Content{Text: decode[syncmsg.Text](data).Text.Content}
	case "image", "voice", "video", "file":
		payload := decode[map[string]json.RawMessage](data)[msgtype]
		if id := decode[mediaID](payload).ID; id != "" {
			return Content{Media: &Media{Kind: MediaKind(msgtype), ID: id}}
		}
	case "link":
		if link := decode[syncmsg.Link](data).Link; link.URL != "" {
			return Content{Link: &Link{Title: link.Title, Description: link.Desc, URL: link.URL}}
		}
	case "location": // syncmsg's has float32, which loses digits
		return Content{Location: decode[struct{ Location *Location }](data).Location}
	case "channels":
		return Content{Post: decode[struct{ Channels *ChannelsPost }](data).Channels}
	case "miniprogram":
		if title := decode[syncmsg.MiniProgram](data).MiniProgram.Title; title != "" {
			return Content{MiniProgram: &MiniProgram{Title: title}}
		}
	case "merged_msg":
		return Content{Record: r.readRecord(data, depth+1)}
	}
	return Content{}
}

type mergedMessage struct {
	Record *struct {
		Title string            `json:"title"`
		Items []json.RawMessage `json:"item"`
	} `json:"merged_msg"`
}

type mergedItem struct {
	Sender   string `json:"sender_name"`
	SendTime int64  `json:"send_time"`
	Type     string `json:"msgtype"`
	Message  string `json:"msg_content"` // JSON
}

func (r *contentReader) readRecord(data []byte, depth int) *Record {
	merged := decode[mergedMessage](data).Record
	if merged == nil {
		return nil
	}
	record := &Record{Title: merged.Title}
	for _, raw := range merged.Items {
		if depth > MaxRecordDepth || r.items == MaxRecordItems {
			record.Omitted++
			continue
		}
		item := decode[mergedItem](raw)
		message := escapeControls([]byte(item.Message))
		if !json.Valid(message) {
			record.Damaged++
			continue
		}
		r.items++
		msgtype := cmp.Or(item.Type, decode[syncmsg.Message](message).MsgType)
		read := RecordItem{Sender: item.Sender, Content: r.read(msgtype, message, depth)}
		if isTime(item.SendTime) {
			read.SentAt = time.Unix(item.SendTime, 0)
		}
		record.Items = append(record.Items, read)
	}
	return record
}
