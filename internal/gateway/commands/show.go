package commands

import (
	"context"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/text/width"

	"wegate/internal/access"
	"wegate/internal/config"
	"wegate/internal/gateway/dispatch"
	"wegate/internal/notes/search"
	"wegate/internal/store"
	"wegate/internal/turn/tools"
	"wegate/internal/util/i18n"
	"wegate/internal/util/markdown"
	"wegate/internal/util/textfile"
)

var show = command{
	name: "show", alias: "看", audience: everyone, takes: words, joined: []string{"show"}, runsOn: true, yields: true, run: runShow,
	help:    i18n.Phrase{ZH: "把一篇笔记连同图片发过来", EN: "sends you a note, with its pictures"},
	example: i18n.Phrase{ZH: "/看 读书笔记", EN: "/show Reading list"},
}

// pickWindow is how long after /find a bare number picks a note.
const pickWindow = 30 * time.Minute

var (
	sayWhatToShow = i18n.Phrase{ZH: "请在 /show 后面写上笔记名，或 /find 列出的编号。", EN: "Write a note's name after /show, or its number from /find."}
	sayNoteGone   = i18n.Phrase{ZH: "「%s」已经不在原处了，请重新 /find。", EN: "%s is no longer there. Use /find again."}
	sayEmptyNote  = i18n.Phrase{ZH: "（这篇笔记是空的。）", EN: "(The note is empty.)"}
	sayCannotRead = i18n.Phrase{
		ZH: "读不了「%s」：它可能还没从云盘下载、不是文本，或超过了 16 MB。请在电脑上查看。",
		EN: "%s cannot be read: it may not be downloaded, not be text, or be over 16 MB. Open it on the computer.",
	}
)

// ParsePick returns /show for a message that is only a number, if that answers
// the list which its sender has just been given.
func ParsePick(m store.Message, caller access.Caller, st *store.Store) (Call, bool) {
	n, isNumber := number(m.Text)
	if !isNumber || len(m.Attachments) > 0 {
		return Call{}, false
	}
	list, err := st.NoteList(m.Conversation)
	if err != nil || n > len(list.Notes) || list.Sender != caller.Sender.String() || m.ReceivedAt.Sub(list.At) > pickWindow {
		return Call{}, false
	}
	state, err := st.RouteState(m.Conversation)
	if err != nil || state.LastAt.After(list.At) || state.AnsweredAt.After(list.At) {
		return Call{}, false // the conversation has moved on, so the number is for the agent
	}
	pick := show
	pick.yields = false
	return Call{command: pick, args: m.Text}, true
}

// number reads a positive number, in digits of either width, with or without a full stop.
func number(text string) (int, bool) {
	text = strings.TrimRight(strings.TrimSpace(text), ".．。、")
	if len(text) > len("９９") {
		return 0, false
	}
	n, err := strconv.ParseUint(width.Fold.String(text), 10, 8)
	return int(n), err == nil && n > 0
}

// runShow sends the note with a number or a name. For other words it searches,
// and sends the note if there is only one.
func runShow(r *Request) (Outcome, error) {
	if r.args == "" {
		return reply(r.say(sayWhatToShow))
	}
	list, err := r.Services.Store.NoteList(r.Caller.Conversation)
	if err != nil {
		return Outcome{}, err
	}
	return later(func(ctx context.Context) (Outcome, error) {
		if n, ok := number(r.args); ok && n <= len(list.Notes) {
			return r.showNote(list.Notes[n-1])
		}
		if named, ok := r.noteNamed(search.Unquote(r.args)); ok {
			return r.showNote(named)
		}
		result, err := r.search(ctx)
		if err != nil {
			return Outcome{}, err
		}
		if result.Total == 1 {
			return r.showNote(store.ListedNote{Project: result.Hits[0].Project, Path: result.Hits[0].Path})
		}
		return r.listNotes(result), nil
	})
}

// noteNamed finds the note that a link of this name would open, in the current
// project before the others.
func (r *Request) noteNamed(name string) (store.ListedNote, bool) {
	projects := r.Caller.Projects()
	if current, err := r.currentProject(); err == nil {
		projects = slices.DeleteFunc(projects, func(name string) bool { return name == current.Name })
		projects = slices.Insert(projects, 0, current.Name)
	}
	for _, project := range projects {
		p := r.Rules.Project(project)
		file, found := p.OpenVault().Locate(name)
		if rel, err := filepath.Rel(p.Dir, file); found && err == nil && search.IsNote(file) {
			return store.ListedNote{Project: project, Path: filepath.ToSlash(rel)}, true
		}
	}
	return store.ListedNote{}, false
}

func (r *Request) showNote(note store.ListedNote) (Outcome, error) {
	p, err := r.storedProject(note.Project)
	if err != nil {
		return Outcome{}, err
	}
	files := r.filesOf(p)
	file, err := files.SendablePath(note.Path)
	if err != nil {
		return Outcome{}, r.refuse(sayNoteGone, note.Path)
	}
	text, err := textfile.Read(file)
	if err != nil {
		return Outcome{}, r.refuse(sayCannotRead, note.Path)
	}
	text, pictures := markdown.Readable(text, files.LocatePicture)
	text = strings.TrimSpace(markdown.Unescape(text))
	if text == "" && len(pictures) == 0 {
		text = r.say(sayEmptyNote)
	}
	return Outcome{Reply: dispatch.Label(r.Caller, p.Name) + "📄 " + note.Path + "\n\n" + text, Pictures: pictures, Project: p.Name}, nil
}

// filesOf returns the rules for which of a project's files the caller may be sent.
func (r *Request) filesOf(p *config.Project) *tools.Turn {
	return dispatch.BaseRequest(r.Rules, r.Caller, p, store.Plan{}).Tools
}
