package presets

import (
	"bufio"
	"bytes"
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/agent/stdio"
	"wegate/internal/util/safefs"
)

// maxRecordHead is how many bytes of a session's file are searched for its first words.
const maxRecordHead = 8 << 20

// records is where a program keeps sessions, each as a file of JSON lines.
type records struct {
	root    string
	folders []string // patterns below root, of the folders that may hold the project's sessions
	// fileName returns the pattern of a session's file. If it is nil, that is ID.jsonl.
	fileName func(id string) string
}

// record has the fields that matter of a line, under each program's names for them.
type record struct {
	Type, SessionID, Cwd string
	Kind                 string // Gemini: "main", unless it is a subagent's session
	IsSidechain, IsMeta  bool
	Content              stdio.Content
	Message              struct{ Content, Parts stdio.Content }
}

// words returns what the user typed, or "" for any other record.
func (r record) words() string {
	text := string(cmp.Or(r.Message.Content, r.Message.Parts, r.Content))
	// The programs put their own notes in tags.
	if r.Type != "user" || r.IsMeta || r.IsSidechain || strings.HasPrefix(text, "<") && strings.Contains(text, "</") {
		return ""
	}
	return text
}

func claudeRecords(e *Entry) records {
	const longest = 200 // a longer name is cut, and gets a hash
	name := slug(realPath(e.launch.Dir))
	if len(name) > longest {
		name = name[:longest] + "*"
	}
	return records{root: filepath.Join(e.claudeHome(), "projects"), folders: []string{name}}
}

func qwenRecords(e *Entry) records {
	base := e.place("QWEN_HOME", ".qwen")
	if e.getenv("QWEN_RUNTIME_DIR") != "" {
		base = e.place("QWEN_RUNTIME_DIR")
	}
	r := records{root: filepath.Join(base, "projects")}
	for _, dir := range []string{e.launch.Dir, realPath(e.launch.Dir)} {
		if runtime.GOOS == "windows" {
			dir = strings.ToLower(dir)
		}
		r.folders = append(r.folders, slug(dir)+"/chats")
	}
	r.folders = slices.Compact(r.folders)
	return r
}

func geminiRecords(e *Entry) records {
	home := e.geminiView().home
	r := records{
		root:     filepath.Join(home, "tmp"),
		fileName: func(id string) string { return "session-*-" + id[:min(len(id), 8)] + ".jsonl" },
	}
	type registry struct{ Projects map[string]string }
	for dir, name := range load(e, filepath.Join(home, "projects.json"), fromJSON[registry]).Projects {
		if safefs.Same(dir, e.launch.Dir) {
			r.folders = append(r.folders, name+"/chats")
		}
	}
	return r
}

// glob returns the paths of the project's files that match a pattern, newest first.
func (r records) glob(pattern string) (files []sessionFile) {
	for _, folder := range r.folders {
		names, _ := fs.Glob(os.DirFS(r.root), folder+"/"+pattern) // a bad pattern matches nothing
		for _, name := range names {
			path := filepath.Join(r.root, name)
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				files = append(files, sessionFile{path, info})
			}
		}
	}
	slices.SortFunc(files, func(a, b sessionFile) int { return b.info.ModTime().Compare(a.info.ModTime()) })
	return files
}

type sessionFile struct {
	path string
	info fs.FileInfo
}

// fileOf returns the path of a session's file, or "".
func (r records) fileOf(id string) string {
	pattern := id + ".jsonl"
	if r.fileName != nil {
		pattern = r.fileName(id)
	}
	if files := r.glob(pattern); len(files) > 0 {
		return files[0].path
	}
	return ""
}

// list returns the latest sessions of dir in which the user has said something.
func (r records) list(dir string) (sessions []agent.StoredSession) {
	for _, file := range r.glob("*.jsonl") {
		s := readSession(file, dir)
		listed := slices.ContainsFunc(sessions, func(other agent.StoredSession) bool { return other.ID == s.ID })
		if s.ID != "" && s.Title != "" && !listed {
			sessions = append(sessions, s)
		}
		if len(sessions) == maxSessions {
			break
		}
	}
	return sessions
}

// readSession returns no title for a session of another folder: Chinese names of one
// length have the same slug, and so share a folder of records.
func readSession(file sessionFile, dir string) agent.StoredSession {
	s := agent.StoredSession{UpdatedAt: file.info.ModTime()}
	scan(file.path, 0, maxRecordHead, func(line []byte) bool {
		var r record
		stdio.Decode(line, &r)
		if r.Cwd != "" && !safefs.Same(r.Cwd, dir) || r.Kind == "subagent" {
			return false
		}
		s.ID = cmp.Or(r.SessionID, s.ID)
		s.Title = r.words()
		return s.Title == ""
	})
	return s
}

// watch looks only at what is added to the session's file. Programs add notes of
// their own after a turn, so only the user's words count.
func (r records) watch(id string) (movedOn func() bool) {
	path := r.fileOf(id)
	before, err := os.Stat(path)
	if err != nil {
		return nil
	}
	return func() (moved bool) {
		now, err := os.Stat(path)
		if err != nil {
			return false
		}
		scan(path, before.Size(), now.Size(), func(line []byte) bool {
			var r record
			moved = bytes.Contains(line, []byte(`"user"`)) && stdio.Decode(line, &r) && r.words() != ""
			return !moved
		})
		return moved || now.Size() < before.Size() || r.fileOf(id) != path
	}
}

// scan gives the lines in a stretch of a file to visit, for as long as that returns true.
func scan(path string, from, to int64, visit func(line []byte) bool) {
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	lines := bufio.NewReader(io.NewSectionReader(file, from, to-from))
	for {
		line, _ := stdio.ReadLine(lines) // an error comes with no line
		if len(line) == 0 || !visit(line) {
			return
		}
	}
}
