package figures

import "testing"

func TestTheWordBeforeAFigureDoesNotHideIt(t *testing.T) {
	for _, text := range []string{
		"本周31800元", "上周3笔", "这星期三千元", "订单数48", "人数四十八", "总数十五", "税前8000", "涨价前 59 元", "抽纸 x63", "已回复 3 条",
		"```python\n31800", "壹仟贰佰元",
	} {
		if found := find(text); len(found) != 1 {
			t.Errorf("%q: got %+v", text, found)
		}
	}
}

func TestTheWordsAroundANumberMakeItALabel(t *testing.T) {
	for _, text := range []string{
		"周三下单", "周五人很多", "周3", "数十万", "前 10 名", "x86", "回复 2 导出", "陆家嘴", "队伍人多", "收拾",
		"5月25-31日", "上周（5.25-5.31）", "0 点到 24 点", "```python\nprint(31800)\n```",
	} {
		if found := find(text); len(found) > 0 {
			t.Errorf("%q: got %+v", text, found)
		}
	}
}
