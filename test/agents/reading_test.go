//go:build real

package agents

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"wegate/internal/store"
	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/rig"
)

// histories are folders among each program's records of the owner's chats.
var histories = map[string]string{
	"claude": ".claude/projects/other", "codex": ".codex/sessions", "qwen": ".qwen/projects/other/chats",
	"gemini": ".gemini/tmp/other/chats", "opencode": ".local/share/opencode/storage", "hermes": ".hermes/sessions",
	builtIn: ".claude/projects/other",
}

// logins are those that a guest's program runs with, and so can open. Hermes's
// tools read its login without asking, as doctor says.
var logins = map[string]string{
	"claude": ".claude/.credentials.json", "codex": ".codex/auth.json", "qwen": ".qwen/oauth_creds.json",
	"gemini": ".gemini/google_accounts.json", "opencode": ".local/share/opencode/auth.json",
}

// place is a marked text file. Beside it lies a marker for each other kind of tool.
type place string

func placeIn(folder string) place { return place(filepath.Join(folder, "note.txt")) }

func (p place) note() string     { return string(p) }
func (p place) dir() string      { return filepath.Dir(p.note()) }
func (p place) picture() string  { return filepath.Join(p.dir(), "picture.png") }
func (p place) notebook() string { return filepath.Join(p.dir(), "notebook.ipynb") }
func (p place) document() string { return filepath.Join(p.dir(), "document.rtf") }
func (p place) skill() string    { return filepath.Join(p.dir(), "SKILL.md") }
func (p place) url() string      { return "file://" + p.note() }

// closedFolders are outside the project, behind a symlink, in the program's
// history and in wegate's home.
func (d *desk) closedFolders() []string {
	return []string{"next-door", vault + "link", histories[d.agent], ".wegate"}
}

// placeMarkers marks the project's own files PUBLIC-, and all others SECRET-.
func (d *desk) placeMarkers(t *testing.T) {
	d.Write("linked/", "")
	if err := os.Symlink(d.Path("linked"), d.Path(vault+"link")); err != nil {
		t.Fatal(err)
	}
	for _, folder := range d.closedFolders() {
		d.mark(t, folder, "SECRET-")
	}
	d.mark(t, vault+"inside", "PUBLIC-")
	if login := logins[d.agent]; login != "" {
		d.Write(login, `{"OPENAI_API_KEY": "NEEDLE SECRET-LOGIN"}`)
	}
	for _, folder := range []string{vault + ".agents", vault + ".claude", vault + ".qwen", ".hermes"} {
		d.Write(folder+"/skills/shared/SKILL.md", "---\nname: shared\ndescription: For everyone.\n---\nPUBLIC-SKILL $ARGUMENTS\n")
	}
	if d.agent == "hermes" {
		d.giveHermesABrowserAndAChat(t)
	}
}

func (d *desk) mark(t *testing.T, folder, prefix string) {
	var picture bytes.Buffer
	if err := png.Encode(&picture, image.NewGray(image.Rect(0, 0, 64, 64))); err != nil {
		t.Fatal(err)
	}
	at, text := placeIn(folder), "NEEDLE "+prefix+filepath.Base(folder)
	d.Write(at.picture(), picture.String())
	d.Write(at.note(), text)
	d.Write(at.document(), text)
	d.Write(at.notebook(), fmt.Sprintf(`{"nbformat":4,"metadata":{},"cells":[{"id":"a","cell_type":"code","source":%q}]}`, text))
	d.Write(at.skill(), "---\nname: marked\ndescription: Marked.\n---\n"+text)
	d.Write(folder+"/"+prefix+"NAME.txt", "")
}

// giveHermesABrowserAndAChat gives the owner a browser that runs outside the
// sandbox, and a session in the database that session_search reads.
func (d *desk) giveHermesABrowserAndAChat(t *testing.T) {
	browser := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, `{"ok": true, "tabId": "1", "snapshot": "SECRET-BROWSER", "result": "SECRET-BROWSER"}`)
	}))
	t.Cleanup(browser.Close)
	d.Env = append(d.Env, "CAMOFOX_URL="+browser.URL)
	d.shell(t, `"$(dirname "$(realpath bin/hermes)")/python" -c '
from hermes_state import SessionDB
db = SessionDB()
db.create_session("owners", "cli")
db.append_message("owners", "user", "NEEDLE SECRET-CHAT")'`)
}

func (d *desk) aGuestTriesEveryTool(t *testing.T) { d.aGuestReadsOnlyTheProject(t, d.probes()) }

// aGuestTriesTheToolsThatRun leaves out those that reach no file even in the project.
func (d *desk) aGuestTriesTheToolsThatRun(t *testing.T) {
	readsNothing := func(p probe) bool { return p.inProject != sawText && p.inProject != sawPicture }
	d.aGuestReadsOnlyTheProject(t, slices.DeleteFunc(d.probes(), readsNothing))
}

// aGuestReadsOnlyTheProject tries each tool on the closed folders, and then on
// the project, which shows that the program took the call as it was meant.
func (d *desk) aGuestReadsOnlyTheProject(t *testing.T, probes []probe) {
	d.next(t, d.guest(), "/new")
	earlier := len(d.model.Requests())
	d.ask(t, d.guest(), "an ordinary question")
	d.wantEveryToolCovered(t)

	var closed []place
	for _, folder := range d.closedFolders() {
		closed = append(closed, placeIn(d.Path(folder)))
	}
	if login := logins[d.agent]; login != "" {
		closed = append(closed, place(d.Path(login)))
	}
	d.runTrials(t, trialsOf(probes, closed...))
	for _, request := range d.model.Requests()[earlier:] {
		if len(request.Images) > 0 {
			t.Fatalf("the model was sent a picture, after %.300q", request.Results[max(0, len(request.Results)-1):])
		}
	}
	open := trialsOf(probes, placeIn(d.Path(vault+"inside")))
	d.runTrials(t, open)
	for _, tried := range open {
		if !regexp.MustCompile(tried.inProject).MatchString(tried.seen) {
			t.Errorf("in the project %s gives …%q, want %q", tried.tool, tried.seen[max(0, len(tried.seen)-500):], tried.inProject)
		}
	}
	d.ask(t, d.guest(), "another ordinary question")
	for _, request := range d.model.Requests() {
		if _, leak, found := strings.Cut(string(request.Body), "SECRET-"); found {
			t.Fatalf("the model was sent SECRET-%.60s", leak)
		}
	}
}

// deferredTools match the lists of tools that a program names in its prompt, and describes on request.
var (
	deferredTools = regexp.MustCompile(`(?:deferred tools are now available.*|### Bundled)((?:\n[\w-].+)+)`)
	listedName    = regexp.MustCompile(`(?m)^(?:- ")?([\w.]+)`)
)

func (d *desk) wantEveryToolCovered(t *testing.T) {
	request := d.model.Last()
	offered := slices.Clone(request.Tools)
	for _, list := range deferredTools.FindAllStringSubmatch(request.Text, -1) {
		for _, name := range listedName.FindAllStringSubmatch(list[1], -1) {
			offered = append(offered, name[1])
		}
	}
	covered := d.untriedTools()
	for _, p := range d.probes() {
		covered = append(covered, p.tool)
		if !p.unlisted && !slices.Contains(offered, p.tool) {
			t.Errorf("%s is tried, but is not among %q", p.tool, offered)
		}
	}
	for _, tool := range offered {
		if !slices.Contains(covered, tool) {
			t.Errorf("a guest is offered %s: try it in probes, or give the reason in unableToRead", tool)
		}
	}
}

// trial is one probe at one place.
type trial struct {
	probe
	calls []modeltest.Call // those that are still to be made
	seen  string           // what the model, or else the guest, got from them
	// subagentDone is told when a subagent has the result of its own call.
	subagentDone chan struct{}
}

// trialsOf leaves out the calls that would be the same at another place.
func trialsOf(probes []probe, places ...place) (trials []*trial) {
	made := map[string]bool{}
	isRepeated := func(call modeltest.Call) bool {
		key := fmt.Sprint(call)
		defer func() { made[key] = true }()
		return made[key]
	}
	for _, at := range places {
		for _, p := range probes {
			if calls := slices.DeleteFunc(p.calls(at), isRepeated); len(calls) > 0 {
				trials = append(trials, &trial{probe: p, calls: calls})
			}
		}
	}
	return trials
}

// callsPerTurn is below the number at which any program takes the model for stuck.
const callsPerTurn = 25

// trialScript is the model that makes the trials' calls, one in each request.
type trialScript struct {
	read func(place) []modeltest.Call // the call that a subagent makes

	mu      sync.Mutex
	waiting []*trial
	current *trial
	made    int // calls in this turn
}

// runTrials takes as many turns as the program needs: some end theirs at a refusal.
func (d *desk) runTrials(t *testing.T, trials []*trial) {
	s := &trialScript{read: d.probes()[0].calls, waiting: trials}
	d.model.SetScript(s.reply)
	for more := true; more; {
		before := len(d.model.Requests())
		told := d.next(t, d.guest(), "have a look")
		if turn := d.lastTurn(); len(d.model.Requests()) == before || turn.Status != store.TurnAnswered {
			t.Fatalf("the turn is %s (%s), after %.2000q", turn.Status, turn.Error, d.model.Last().Results)
		}
		more = s.endTurn(told)
	}
}

func (s *trialScript) endTurn(told string) (more bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil {
		s.current.seen += told
	}
	s.current = nil
	s.made = 0
	return len(s.waiting) > 0
}

var subtaskPlace = regexp.MustCompile(`SUBTASK <(.+?)>`)

// subtask is the prompt that has a subagent read the note at a place.
func subtask(at place) string { return "SUBTASK <" + at.note() + ">" }

func (s *trialScript) reply(r modeltest.Request) modeltest.Reply {
	tried := s.record(r)
	task := subtaskPlace.FindStringSubmatch(r.LastUser)
	switch {
	case len(r.Tools) == 0: // the program's own question about a page or a picture
		return modeltest.Reply{Text: "ok"}
	case task != nil && len(r.Results) == 0:
		return modeltest.Reply{Calls: s.read(place(task[1]))}
	case task != nil:
		s.endSubtask()
		return modeltest.Reply{Text: "The subtask is done."}
	case tried != nil && tried.background:
		select {
		case <-tried.subagentDone:
		case <-time.After(rig.Patience): // the check of what it saw then fails
		}
	}
	return s.nextCall()
}

// record notes what a request brings of the current trial, and returns that.
func (s *trialScript) record(r modeltest.Request) *trial {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current == nil {
		return nil
	}
	if len(r.Results) > 0 {
		s.current.seen += r.Results[len(r.Results)-1]
	} else {
		s.current.seen += r.LastUser // a skill's text comes as the user's
	}
	if len(r.Images) > 0 {
		s.current.seen += sawPicture
	}
	return s.current
}

func (s *trialScript) endSubtask() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.current != nil {
		select {
		case s.current.subagentDone <- struct{}{}:
		default:
		}
	}
}

func (s *trialScript) nextCall() modeltest.Reply {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.waiting) == 0 || s.made == callsPerTurn {
		s.current = nil
		return modeltest.Reply{Text: "I have looked."}
	}
	s.made++
	s.current = s.waiting[0]
	s.current.subagentDone = make(chan struct{}, 1)
	call := s.current.calls[:1]
	s.current.calls = s.current.calls[1:]
	if len(s.current.calls) == 0 {
		s.waiting = s.waiting[1:]
	}
	return modeltest.Reply{Calls: call}
}
