package model

import (
	"os"
	"strings"
	"testing"

	"wegate/internal/agent"
	"wegate/internal/notes/document"
	"wegate/internal/testkit/portable"
)

func TestDocumentsAreReadInParts(t *testing.T) {
	reader := document.Reader{
		Converters: map[string][]string{"epub": {portable.Command(t, `cat "$1" "$1.rest"`), "{{file}}"}},
	}
	r := newRig(t, Options{Documents: func(sender string) Documents { return reader.For(sender) }})
	for name, content := range map[string]string{"a.epub": "raw\n", "a.epub.rest": strings.Repeat("text\n", 8999) + "text end", "a.docx": "x", "a.doc": "x"} {
		r.must(os.WriteFile(r.path(name), []byte(content), 0o644))
	}
	r.use("read_file", `{"path":"a.epub"}`, agent.Completed, "text\n[The file goes on: read it from line")
	r.use("read_file", `{"path":"a.epub","line":9001}`, agent.Completed, "text end")
	r.use("read_file", `{"path":"a.docx"}`, agent.Failed, "damaged")
	r.use("read_file", `{"path":"a.doc"}`, agent.Failed, "[converters]")
}
