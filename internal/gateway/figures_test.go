package gateway

import (
	"strings"
	"testing"
)

func TestNothingUncheckedIsStreamedUnderRefuse(t *testing.T) {
	run(t, "", "agent = \"a\"\ncheck_figures = \"refuse\"", func(b *fixture) {
		b.model.always(reply{text: "6 笔 ¥31,800"})
		b.expect(b.say("今天的业绩"), "it is not shown", "!31,800")
		if drafts := strings.Join(b.channel.drafts, ""); drafts != "" {
			b.t.Errorf("the channel was given %q", drafts)
		}
		b.expect(b.say("把 6 笔 31800 元写成一句话"), "6 笔 ¥31,800") // the user's own words
	})
}
