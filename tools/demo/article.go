package main

import (
	"image"
	"image/png"
	"io"
	"net/http"
)

// article is made up, in the markup of a WeChat account's.
const article = `<!DOCTYPE html><meta charset="utf-8">
<h1 id="activity-name">手冲咖啡的三个变量</h1><a id="js_name">豆子实验室</a>
<div id="js_content" style="visibility: hidden;">
<section>水温、粉水比和研磨度，一次只改一个。</section>
<p><img data-src="/kettle"></p>
<section>先把水温定在 92 度：太酸就磨细一点，太苦就磨粗一点。</section>
</div>`

// serveArticle stands in for WeChat's site.
func serveArticle(w http.ResponseWriter, r *http.Request) {
	if r.URL.Path == "/kettle" {
		_ = png.Encode(w, image.NewGray(image.Rect(0, 0, 64, 64)))
		return
	}
	_, _ = io.WriteString(w, article)
}
