package ilink

import (
	"bytes"
	"encoding/json"
	"strconv"
)

// id is a 64-bit id, which arrives as a number or a string. Real ones are too
// large for a float64. Zero and anything unusable become "".
type id string

func (v *id) UnmarshalJSON(data []byte) error {
	var s string
	if json.Unmarshal(data, &s) != nil && len(bytes.Trim(data, "-0123456789")) == 0 {
		s = string(data)
	}
	if s != "0" {
		*v = id(s)
	}
	return nil
}

// number is an integer, which arrives bare or as a string. Anything else is 0.
type number int64

func (n *number) UnmarshalJSON(data []byte) error {
	if parsed, err := strconv.ParseInt(string(bytes.Trim(data, `"`)), 10, 64); err == nil {
		*n = number(parsed)
	}
	return nil
}

// Values of message_type and message_state.
const (
	fromBot       = 2
	stateFinished = 2
)

type wireMessage struct {
	ID           id         `json:"message_id"`
	From         string     `json:"from_user_id"`
	Group        string     `json:"group_id"`
	CreatedMS    number     `json:"create_time_ms"`
	Type         number     `json:"message_type"`
	ContextToken string     `json:"context_token"`
	Items        []wireItem `json:"item_list"`
}

type wireItem struct {
	Type  number   `json:"type"`
	ID    id       `json:"msg_id,omitempty"`
	Ref   *wireRef `json:"ref_msg,omitempty"`
	Text  *payload `json:"text_item,omitempty"`
	Image *payload `json:"image_item,omitempty"`
	Voice *payload `json:"voice_item,omitempty"`
	File  *payload `json:"file_item,omitempty"`
	Video *payload `json:"video_item,omitempty"`
}

// payload has the fields of every kind of item.
type payload struct {
	Text      string     `json:"text,omitempty"`
	Media     *wireMedia `json:"media,omitempty"`
	HexKey    string     `json:"aeskey,omitempty"`
	FileName  string     `json:"file_name,omitempty"`
	MD5       string     `json:"md5,omitempty"`
	Len       id         `json:"len,omitempty"` // a size, but sent as a string
	MidSize   number     `json:"mid_size,omitempty"`
	VideoSize number     `json:"video_size,omitempty"`
}

type wireMedia struct {
	Param       string `json:"encrypt_query_param"`
	Key         string `json:"aes_key"`
	URL         string `json:"full_url,omitempty"`
	EncryptType number `json:"encrypt_type"`
}

type wireRef struct {
	Title   string    `json:"title"`
	Item    *wireItem `json:"message_item"`
	ID      id        `json:"svr_id"`
	Partial *partial  `json:"partial_text"`
}
