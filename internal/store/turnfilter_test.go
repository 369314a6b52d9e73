package store

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"wegate/internal/chat"
)

func TestTurnsAreFoundByWordsSenderAndTime(t *testing.T) {
	s, _ := linked(t)
	li, li2, group, now := colleague("li"), colleague("li2"), colleague("group"), time.Now()
	for i, e := range []exchange{
		{message: chat.Message{Conversation: li, Sender: li, Text: "三月的营收是多少"}, answer: "Revenue rose 50%!", at: now.Add(-48 * time.Hour)},
		{message: chat.Message{Conversation: group, Sender: li, Text: `R&D <"a_b"> C:\x`}, answer: "税后 500", at: now},
		{message: chat.Message{Conversation: group, Sender: li2, Text: "ask wecom:office:li"}, answer: "axb", prompt: "营收", at: now},
	} {
		e.message.ID = string(rune('a' + i))
		converse(t, s, e)
	}
	for _, c := range []struct {
		filter TurnFilter
		want   []int64
	}{
		{TurnFilter{Search: "税"}, []int64{2}},
		{TurnFilter{Search: "营收"}, []int64{1}},
		{TurnFilter{Search: "REVENUE\u3000三月"}, []int64{1}},
		{TurnFilter{Search: "revenue 税"}, nil},
		{TurnFilter{Search: "50%!"}, []int64{1}},
		{TurnFilter{Search: "a_b"}, []int64{2}},
		{TurnFilter{Search: `r&d <" :\`}, []int64{2}},
		{TurnFilter{Search: "answered"}, nil},
		{TurnFilter{Sender: li}, []int64{2, 1}},
		{TurnFilter{Sender: li, Since: now.Add(-time.Hour)}, []int64{2}},
	} {
		turns, err := s.Turns(c.filter)
		check(t, err)
		var ids []int64
		for _, turn := range turns {
			ids = append(ids, turn.ID)
		}
		if !slices.Equal(ids, c.want) {
			t.Errorf("%+v found %v, want %v", c.filter, ids, c.want)
		}
	}
	if _, err := s.Turns(TurnFilter{Search: strings.Repeat("a ", MaxSearch)}); !errors.Is(err, ErrLongSearch) {
		t.Errorf("error = %v", err)
	}
}
