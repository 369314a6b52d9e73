package markdown

import "testing"

func TestUnescape(t *testing.T) {
	const code = "\n\n`a\\$` C:\\字 \\*b\\*\n\n```\n\\[x\\]\n```\n\\"
	if got, want := Unescape(`\$12 \#云 \[\[1]] a\\$`+code), `$12 #云 [[1]] a\$`+code; got != want {
		t.Errorf("got %q; want %q", got, want)
	}
}
