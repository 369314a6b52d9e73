package check

import "testing"

func TestClaimsSave(t *testing.T) {
	for answer, want := range map[string]bool{
		"已保存到 日语/单词.md":                     true,
		"好的，已经帮你记录在今天的日记里。":                 true,
		"已把这句话写入笔记":                         true,
		"记下了。":                              true,
		"保存成功":                              true,
		"I've saved it to your daily note.": true,
		"Saved to Inbox.md":                 true,
		"Done. I added it to the list.":     true,
		"The note has been saved.":          true,
		"记下来了":                              true,
		"笔记保存到了 a.md":                       true,
		"保存在 a.md":                          true,
		"笔记已更新":                             true,
		"Successfully saved":                true,
		"Added to your notes":               true,
		"Done - saved to a.md":              true,
		"Note created":                      true,
		"要保存在 a.md 吗？":                      false,
		"要我保存到笔记里吗？":                        false,
		"没能保存：权限不够。":                        false,
		"「保存する」是保存的意思":                      false,
		"Shall I save it?":                  false,
		"I could not save the file.":        false,
		"This saved a lot of time.":         false,
	} {
		if got := claimsSave(answer); got != want {
			t.Errorf("claimsSave(%q) = %v", answer, got)
		}
	}
}
