package wecom

import (
	"strings"
	"testing"
)

func TestRawControlBytesSpoilNoPage(t *testing.T) {
	var result struct{ Text string }
	if err := (call{}).decode(strings.NewReader("{\n\"errcode\":0,\"text\":\"\x1b[0m\n\"}"), &result); err != nil || result.Text != "\x1b[0m\n" {
		t.Errorf("got %q, %v", result.Text, err)
	}
}

func FuzzKFEntry(f *testing.F) {
	const head = `{"msgid":"1","external_userid":"wm","origin":3,`
	f.Add([]byte(head + `"send_time":"today","msgtype":"text","text":{"content":"hi"}}`))
	f.Add([]byte(head + `"msgtype":"merged_msg","merged_msg":{"item":[7,{"msg_content":"{"},{"msg_content":"{\"msgtype\":\"merged_msg\",\"merged_msg\":{}}"}]}}`))
	f.Add([]byte(`{"msgtype":"event","origin":4,"event":{"event_type":"msg_send_fail","fail_type":99}}`))
	f.Fuzz(func(t *testing.T, entry []byte) {
		var page KFPage
		page.add(entry)
		if len(page.Messages)+len(page.Failures) > 1 {
			t.Fatalf("one entry became %+v", page)
		}
		for _, m := range page.Messages {
			if m.ID == "" || m.From == "" || m.SentAt.Unix() <= 0 || m.Record != nil && len(m.Record.Items) > MaxRecordItems {
				t.Errorf("accepted %+v", m)
			}
		}
	})
}
