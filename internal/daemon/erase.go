package daemon

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"wegate/internal/access"
	"wegate/internal/chat"
	"wegate/internal/daemon/home"
	"wegate/internal/store"
	"wegate/internal/turn/confine"
	"wegate/internal/util/i18n"
)

// Erasure is what was removed of a sender, or would be. Its JSON is what `wegate
// erase` prints.
type Erasure struct {
	Sender chat.Conversation `json:"sender"`
	Name   string            `json:"name,omitempty"`
	Erased bool              `json:"erased"`

	Messages  int `json:"messages"`
	Turns     int `json:"turns"`
	Sessions  int `json:"sessions"`
	Sends     int `json:"sends"`
	Runs      int `json:"runs"`
	Reminders int `json:"reminders"`
	Files     int `json:"files"`  // that wait to land in a project, or to be sent
	Copies    int `json:"copies"` // of their words, in other people's records

	// Unreached names the places that may still hold something of them.
	Unreached []string `json:"unreached"`
}

// EraseRequest names whose records are to go.
type EraseRequest struct {
	Who      string        `json:"who"`      // a name or an id
	Language i18n.Language `json:"language"` // of Erasure.Unreached
}

// PlanErasure returns what EraseRoute would remove, and changes nothing.
func PlanErasure(o Options, req EraseRequest) (plan Erasure, err error) {
	err = Read(o, func(rules *access.Rules, st *store.Store) error {
		sender, err := erasable(rules, req.Who)
		if err != nil {
			return err
		}
		traces, err := st.Traces(sender)
		plan = describeErasure(rules, req.Language, traces, len(waitingFiles(o.Home, traces)))
		return err
	})
	return plan, err
}

func erasable(rules *access.Rules, who string) (chat.Conversation, error) {
	sender, err := rules.Find(who)
	if err == nil && rules.IsOwner(sender) {
		err = i18n.Errorf(sayOwnerNotErased, rules.NameAndID(sender))
	}
	return sender, err
}

func (h *Daemon) erase(ctx context.Context, req EraseRequest) (Erasure, error) {
	rules := h.Rules()
	sender, err := erasable(rules, req.Who)
	if err != nil {
		return Erasure{}, err
	}
	if err := h.stopTurnsOf(sender); err != nil {
		return Erasure{}, err
	}
	h.awaitStopped(ctx, sender)
	traces, err := h.findTraces(sender)
	if err != nil {
		return Erasure{}, err
	}
	if traces.RunningRuns > 0 {
		return Erasure{}, i18n.Errorf(sayJobNotEnded)
	}
	files := waitingFiles(h.Home, traces)
	for _, path := range append(files, confine.FolderOf(string(h.Home), sender.String())) {
		if err := os.RemoveAll(path); err != nil {
			return Erasure{}, err
		}
	}
	if err := h.store.Erase(ctx, traces); err != nil {
		return Erasure{}, i18n.Errorf(sayErasureIncomplete, err)
	}
	done := describeErasure(rules, req.Language, traces, len(files))
	done.Erased = true
	return done, nil
}

// awaitStopped gives a sender's stopped messages time to get their records, so
// that none is written during the erasure. One that waits longer is behind someone
// else's turn, and is erased before its own begins.
func (h *Daemon) awaitStopped(ctx context.Context, sender chat.Conversation) {
	const pause, tries = 20 * time.Millisecond, 100
	for range tries {
		if queued, _ := h.store.QueuedFrom(sender); len(queued) == 0 || !h.serving || ctx.Err() != nil {
			return
		}
		time.Sleep(pause)
	}
}

// findTraces reads on a connection of its own, so that no turn waits for one.
func (h *Daemon) findTraces(sender chat.Conversation) (store.Traces, error) {
	st, err := store.OpenReadOnly(h.Home.Store())
	if err != nil {
		return store.Traces{}, err
	}
	defer st.Close()
	return st.Traces(sender)
}

// waitingFiles lists the downloads of a sender's messages, and the copies of what
// waits to be sent to them.
func waitingFiles(dir home.Dir, traces store.Traces) (paths []string) {
	downloads, _ := os.ReadDir(dir.Incoming()) // missing until the first attachment
	for _, entry := range downloads {
		row, _ := strconv.ParseInt(entry.Name(), 10, 64) // no message has the row 0
		if slices.Contains(traces.Messages, row) {
			paths = append(paths, filepath.Join(dir.Incoming(), entry.Name()))
		}
	}
	for _, name := range traces.Files {
		paths = append(paths, filepath.Join(dir.Outgoing(), name))
	}
	return paths
}

func describeErasure(rules *access.Rules, lang i18n.Language, t store.Traces, files int) Erasure {
	e := Erasure{
		Sender:    t.Sender,
		Name:      rules.Name(t.Sender),
		Messages:  len(t.Messages),
		Turns:     len(t.Turns),
		Sessions:  len(t.Sessions),
		Sends:     len(t.Sends),
		Runs:      len(t.Runs),
		Reminders: len(t.Reminders),
		Files:     files,
		Copies:    t.Copies(),
		Unreached: []string{
			lang.Say(unreachedNotes),
			lang.Say(unreachedBackups),
			lang.Say(unreachedTranscripts),
			lang.Say(unreachedChat),
			lang.Say(unreachedID),
		},
	}
	for _, a := range rules.Accounts {
		if a.Conversation() == t.Sender {
			e.Unreached = append(e.Unreached, lang.Say(unreachedAccount, a.Name))
		}
	}
	return e
}

var (
	sayOwnerNotErased = i18n.Phrase{
		ZH: "%s 是主人，主人的记录不能这样删除：要清理旧记录请设置 retention，要全部删除请删掉 wegate 目录",
		EN: "%s is an owner, whose records are not erased: set retention to remove old ones, or delete wegate's home to remove all",
	}
	sayJobNotEnded = i18n.Phrase{
		ZH: "什么都没删，因为对方触发的任务还没结束：等网关运行完再试",
		EN: "nothing was erased, because a job that they set off has not ended: let the gateway finish it, and try again",
	}
	sayErasureIncomplete = i18n.Phrase{ZH: "没有删干净，请再运行一次：%w", EN: "the erasure is not complete, so run it again: %w"}
	unreachedNotes       = i18n.Phrase{
		ZH: "项目文件夹里的笔记、附件和记忆，以及 /undo 用的快照",
		EN: "notes, attachments and memory in the projects' folders, and the snapshots of them for /undo",
	}
	unreachedBackups     = i18n.Phrase{ZH: "备份", EN: "backups"}
	unreachedTranscripts = i18n.Phrase{
		ZH: "智能体自己保存的群聊记录和 wegate 目录以外的记录，以及模型服务保留的内容",
		EN: "the agents' own transcripts of group chats and from outside wegate's home, and what their providers keep",
	}
	unreachedChat = i18n.Phrase{
		ZH: "微信或企业微信里的聊天记录，以及别人的提问和回答里提到对方的内容",
		EN: "the chat in WeChat or WeCom, and what others wrote or were answered about them",
	}
	unreachedID = i18n.Phrase{
		ZH: "日志里的 id，配置里的名字和权限（用 `wegate revoke` 收回权限）",
		EN: "their id in the log, and their name and access in the config (`wegate revoke` ends the access)",
	}
	unreachedAccount = i18n.Phrase{
		ZH: "对方绑定的账号（用 `wegate logout %s` 解绑）",
		EN: "their linked account (`wegate logout %s` removes it)",
	}
)
