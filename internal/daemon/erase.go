package daemon

import (
	"context"
	"errors"
	"fmt"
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

// PlanErasure returns what EraseRoute would remove, and changes nothing.
func PlanErasure(o Options, who string) (plan Erasure, err error) {
	err = Read(o, func(rules *access.Rules, st *store.Store) error {
		sender, err := erasable(rules, who)
		if err != nil {
			return err
		}
		traces, err := st.Traces(sender)
		plan = describeErasure(rules, traces, len(waitingFiles(o.Home, traces)))
		return err
	})
	return plan, err
}

func erasable(rules *access.Rules, who string) (chat.Conversation, error) {
	sender, err := rules.Find(who)
	if err == nil && rules.IsOwner(sender) {
		err = fmt.Errorf("%s is an owner, whose records are not erased: set retention to remove old ones, or delete wegate's home to remove all", rules.NameAndID(sender))
	}
	return sender, err
}

func (h *Daemon) erase(ctx context.Context, who string) (Erasure, error) {
	rules := h.Rules()
	sender, err := erasable(rules, who)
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
		return Erasure{}, errors.New("nothing was erased, because a job that they set off has not ended: let the gateway finish it, and try again")
	}
	files := waitingFiles(h.Home, traces)
	for _, path := range append(files, confine.FolderOf(string(h.Home), sender.String())) {
		if err := os.RemoveAll(path); err != nil {
			return Erasure{}, err
		}
	}
	if err := h.store.Erase(ctx, traces); err != nil {
		return Erasure{}, fmt.Errorf("the erasure is not complete, so run it again: %w", err)
	}
	done := describeErasure(rules, traces, len(files))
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

func describeErasure(rules *access.Rules, t store.Traces, files int) Erasure {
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
			"notes, attachments and memory in the projects' folders, and the snapshots of them for /undo",
			"backups",
			"the agents' own transcripts of group chats and from outside wegate's home, and what their providers keep",
			"the chat in WeChat or WeCom, and what others wrote or were answered about them",
			"their id in the log, and their name and access in the config (`wegate revoke` ends the access)",
		},
	}
	for _, a := range rules.Accounts {
		if a.Conversation() == t.Sender {
			e.Unreached = append(e.Unreached, fmt.Sprintf("their linked account (`wegate logout %s` removes it)", a.Name))
		}
	}
	return e
}
