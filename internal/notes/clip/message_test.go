package clip

import (
	"fmt"
	"strings"
	"testing"
)

func TestParseMessage(t *testing.T) {
	for _, test := range []struct {
		text, links, remark string
		request             bool
	}{
		{text: " https://a.cn/s/Ab_C-d\n", links: "[https://a.cn/s/Ab_C-d]"},
		{text: "https://a.cn/s/AbC好文章，留着", links: "[https://a.cn/s/AbC]", remark: "好文章，留着"},
		{text: "周末读：HTTPS://a.cn/wiki/猫。", links: "[https://a.cn/wiki/%E7%8C%AB]", remark: "周末读"},
		{text: "good one (https://a.cn/Go_(game)).", links: "[https://a.cn/Go_(game)]", remark: "good one"},
		{text: "http://a.cn/?q=1, http://b.cn 总结得很好", links: "[http://a.cn/?q=1 http://b.cn]", remark: "总结得很好"},
		{text: "https:// 不是链接", links: "[]", remark: "https:// 不是链接"},
		{text: "【咖啡为什么苦？-哔哩哔哩】 https://a.cn", links: "[https://a.cn]", remark: "【咖啡为什么苦？-哔哩哔哩】"},
		{text: "咖啡伤胃吗？ - 阿豆的回答 - 知乎\nhttps://a.cn", links: "[https://a.cn]", remark: "咖啡伤胃吗？ - 阿豆的回答 - 知乎"},
		{text: "https://a.cn 请假时看", links: "[https://a.cn]", remark: "请假时看"},
		{text: "【咖啡】 https://a.cn 总结一下", links: "[https://a.cn]", remark: "【咖啡】 总结一下", request: true},
		{text: "总结一下 https://a.cn", links: "[https://a.cn]", remark: "总结一下", request: true},
		{text: "https://a.cn 说得对吗", links: "[https://a.cn]", remark: "说得对吗", request: true},
		{text: "Is this right: https://a.cn?", links: "[https://a.cn]", remark: "Is this right ?", request: true},
		{text: "https://a.cn " + strings.Repeat("长", maxRemark+1), links: "[https://a.cn]", remark: strings.Repeat("长", maxRemark+1), request: true},
	} {
		got := ParseMessage(test.text)
		if fmt.Sprint(got.Links) != test.links || got.Remark != test.remark || got.IsRequest() != test.request {
			t.Errorf("%q gave %+v, and a request is %v", test.text, got, got.IsRequest())
		}
	}
}
