package commands

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"wegate/internal/notes/search"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

var find = command{
	name: "find", alias: "找", audience: everyone, takes: words, joined: []string{"find"}, runsOn: true, yields: true, run: runFind,
	help:    i18n.Phrase{ZH: "按关键词找笔记", EN: "searches the notes"},
	example: i18n.Phrase{ZH: "/找 房租", EN: "/find rent"},
}

// listedNotes is how many notes fit on a phone's screen or two.
const listedNotes = 8

var (
	sayWhatToFind   = i18n.Phrase{ZH: "请在 /find 后面写上关键词，多个词用空格隔开。", EN: "Write the words to look for after /find."}
	sayTooManyWords = i18n.Phrase{ZH: "关键词太多了，请只留最重要的几个。", EN: "That is too many words. Give only the key ones."}
	sayNoneFound    = i18n.Phrase{ZH: "没有找到包含「%s」的笔记。可以少写几个词，词之间用空格隔开。", EN: "No note has “%s”. Try fewer words, with spaces between them."}
	sayFound        = i18n.Phrase{ZH: "找到 %d 篇，回复编号看全文：", EN: "Notes found: %d. Reply with a number to read one."}
	sayMoreFound    = i18n.Phrase{ZH: "还有 %d 篇没有列出，加一个关键词可以缩小范围。", EN: "Not listed: %d. Add a word to narrow it down."}
	sayUnread       = i18n.Phrase{
		ZH: "⚠️ 有 %d 个文件或文件夹没能搜索：不存在、没有权限、还没从云盘下载，或超过 16 MB。",
		EN: "⚠️ Notes or folders left out because they are missing, unreadable, not downloaded or over 16 MB: %d.",
	}
)

func runFind(r *Request) (Outcome, error) {
	return later(func(ctx context.Context) (Outcome, error) {
		result, err := r.search(ctx)
		if err != nil {
			return Outcome{}, err
		}
		return r.listNotes(result), nil
	})
}

// search looks for the command's words in the projects that the caller reaches,
// or in the one that a leading #project names. It belongs in Work.
func (r *Request) search(ctx context.Context) (search.Result, error) {
	projects := r.Caller.Projects()
	query := search.Query{Words: r.args, Limit: listedNotes, Zone: r.Rules.Location}
	if tag, rest := cutWord(r.args); strings.HasPrefix(tag, "#") && rest != "" {
		if project, ok := r.Caller.FindProject(tag[1:]); ok {
			projects = []string{project}
			query.Words = rest
		}
	}
	result, err := search.Find(ctx, search.Folders(r.Rules.Config, projects), query)
	switch {
	case errors.Is(err, search.ErrNoWords):
		return result, r.refuse(sayWhatToFind)
	case errors.Is(err, search.ErrTooLong):
		return result, r.refuse(sayTooManyWords)
	}
	return result, err
}

// listNotes answers with a numbered list, and remembers it for /show.
func (r *Request) listNotes(result search.Result) Outcome {
	paragraphs := []string{r.say(sayFound, result.Total)}
	if result.Total == 0 {
		paragraphs[0] = r.say(sayNoneFound, r.args)
	}
	list := store.NoteList{Sender: r.Caller.Sender.String(), At: r.Message.ReceivedAt}
	for i, hit := range result.Hits {
		list.Notes = append(list.Notes, store.ListedNote{Project: hit.Project, Path: hit.Path})
		name := strings.TrimSuffix(hit.Path, path.Ext(hit.Path))
		if hit.Project != r.Caller.DefaultProject() {
			name = "[" + hit.Project + "] " + name
		}
		if !strings.Contains(name, hit.Day()) {
			name += " · " + hit.Day()
		}
		paragraphs = append(paragraphs, strings.TrimSpace(fmt.Sprintf("%d. %s\n%s", i+1, name, hit.Excerpt)))
	}
	if more := result.Total - len(result.Hits); more > 0 {
		paragraphs = append(paragraphs, r.say(sayMoreFound, more))
	}
	if result.Unread > 0 {
		paragraphs = append(paragraphs, r.say(sayUnread, result.Unread))
	}
	return Outcome{
		Reply: strings.Join(paragraphs, "\n\n"),
		Save:  func(tx *store.Tx) error { return tx.SetNoteList(r.Caller.Conversation, list) },
	}
}
