package clip

import (
	"bytes"
	"encoding/base64"
	"image"
	pngfile "image/png"
	"strings"
	"testing"
)

func inlinePicture(t *testing.T, width, height int) string {
	t.Helper()
	var file bytes.Buffer
	if err := pngfile.Encode(&file, image.NewGray(image.Rect(0, 0, width, height))); err != nil {
		t.Fatal(err)
	}
	return "data:image/png;base64," + base64.StdEncoding.EncodeToString(file.Bytes())
}

func TestFurnitureIsLeftOut(t *testing.T) {
	s := newSite(t)
	page := `<title>A long read</title><article>` + strings.Repeat(prose, 5) +
		`<p style="color: red">One <span style="color: blue">styled <b>line</b></span>.<span style="DISPLAY: none">Unseen</span></p>
		<p><strong>精彩视频推荐</strong></p><p>相关视频见文末。</p>
		<p><img src="` + inlinePicture(t, 16, 9) + `"><img src="/pictures/counter" width="1" height="1"></p>
		<p><img src="` + inlinePicture(t, 200, 100) + `"><img src="` + inlinePicture(t, 1, 1) + `" data-src="/pictures/lazy"></p></article>`
	got := mustClip(t, newClipper(t, s, "{}"), s.serve("/post", page), "")
	note := read(t, got.Path)
	wantIn(t, note, "One styled **line**.\n\n相关视频见文末。\n\n![[")
	if got.Pictures != 2 || got.FailedPictures != 0 {
		t.Errorf("got %+v, with the note:\n%s", got, note)
	}
}
