package model

import (
	"os"
	"strings"
	"testing"

	"wegate/internal/agent"
	"wegate/internal/notes/document"
)

func TestDocumentsAreReadInParts(t *testing.T) {
	r := newRig(t, Options{Documents: document.Reader{
		Converters: map[string][]string{"epub": {"sed", "s/raw/text/", "{{file}}"}},
		Env:        []string{"PATH=/usr/bin:/bin"},
	}})
	for name, content := range map[string]string{"a.epub": strings.Repeat("raw\n", 9000) + "raw end", "a.docx": "x", "a.doc": "x"} {
		r.must(os.WriteFile(r.path(name), []byte(content), 0o644))
	}
	r.use("read_file", `{"path":"a.epub"}`, agent.Completed, "text\n[The file goes on: read it from line")
	r.use("read_file", `{"path":"a.epub","line":9001}`, agent.Completed, "text end")
	r.use("read_file", `{"path":"a.docx"}`, agent.Failed, "damaged")
	r.use("read_file", `{"path":"a.doc"}`, agent.Failed, "[converters]")
}
