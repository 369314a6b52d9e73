package console

import (
	"net/url"
	"strings"
	"testing"
)

func TestConfigErrorsAndWarningsFollowThePagesLanguage(t *testing.T) {
	w := newWorld(t)
	w.write(".wegate/config.toml", "oops = 1\n"+goodConfig)
	w.post("/look", url.Values{}).says("oops: unknown key") // no good config has been seen
	w.post("/look", url.Values{"language": {"zh"}}).says("oops: 没有这个键")

	w.write(".wegate/config.toml", strings.Replace(goodConfig, "日语学习", "日语，学习", 1))
	w.post("/look", url.Values{}).says("整体只算一个关键词")
	w.post("/route", url.Values{"text": {"milk"}}).says("整体只算一个关键词")
}
