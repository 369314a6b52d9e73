package jobs

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

const (
	maxPayload = 1 << 20
	// maxQueued is how many runs may wait before events are refused.
	maxQueued = 5000
)

// What an error from Emit can wrap.
var (
	ErrNoListener = i18n.Errorf(sayNoListener)
	ErrOutOfReach = errors.New("the sender reaches no project whose job listens to the event")
)

func (s *Service) queued(job *config.Job, t store.Trigger) store.Run {
	t.Payload = s.secrets.Clean(t.Payload)
	t.Message = s.secrets.Clean(t.Message)
	if t.At.IsZero() {
		t.At = time.Now()
	}
	return store.Run{Job: job.Name, Project: job.Project, Status: store.RunQueued, Trigger: t}
}

// enqueue stores runs, synced and together with also, and returns their ids.
func (s *Service) enqueue(also func(*store.Tx) error, runs ...store.Run) ([]int64, error) {
	ids := make([]int64, len(runs))
	err := s.store.Commit(func(tx *store.Tx) (err error) {
		if also != nil {
			err = also(tx)
		}
		for i := 0; i < len(runs) && err == nil; i++ {
			ids[i], err = tx.NewRun(runs[i])
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, r := range runs {
		s.projects.Wake(r.Project)
	}
	return ids, nil
}

// Emit queues a run of each job that listens to an event and whose project the
// sender reaches, and returns their ids. The payload is JSON, or empty. An event
// with a key that the sender has used for it before gets the ids of that time.
func (s *Service) Emit(from chat.Conversation, event, payload, key string) ([]int64, error) {
	if err := checkPayload(payload); err != nil {
		return nil, err
	}
	rules := s.rules()
	who := rules.Caller(from, from)
	t := store.Trigger{Kind: store.ByEvent, Name: event, Payload: payload, Asker: &store.Asker{Conversation: from, Sender: from}, Guest: !who.Owner}
	var runs []store.Run
	var events []string
	for _, job := range rules.Jobs {
		if job.OnEvent == "" {
			continue
		}
		events = append(events, job.OnEvent)
		if job.OnEvent == event && slices.Contains(who.Projects(), job.Project) {
			runs = append(runs, s.queued(job, t))
		}
	}
	slices.Sort(events)
	switch {
	case len(events) == 0:
		return nil, i18n.Errorf(sayAddListener, ErrNoListener, event)
	case !slices.Contains(events, event):
		return nil, i18n.Errorf(sayOtherEvents, ErrNoListener, event, strings.Join(slices.Compact(events), ", "))
	case len(runs) == 0:
		return nil, ErrOutOfReach
	}
	if key == "" {
		return s.enqueue(checkRoom, runs...)
	}
	return s.enqueueOnce(store.EventKey{From: from, Event: event, Key: key}, runs)
}

// enqueueOnce stores an event's runs with its key, unless that is known.
func (s *Service) enqueueOnce(key store.EventKey, runs []store.Run) (ids []int64, err error) {
	err = s.store.Commit(func(tx *store.Tx) error {
		ids, err = tx.RunsOfEvent(key)
		if err != nil || len(ids) > 0 {
			return err
		}
		if err := checkRoom(tx); err != nil {
			return err
		}
		for _, r := range runs {
			id, err := tx.NewRun(r)
			if err != nil {
				return err
			}
			if err := tx.SetEventKey(id, key); err != nil {
				return err
			}
			ids = append(ids, id)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for _, r := range runs {
		s.projects.Wake(r.Project)
	}
	return ids, nil
}

func checkPayload(payload string) error {
	switch {
	case len(payload) > maxPayload:
		return i18n.Errorf(sayLargePayload, maxPayload>>20)
	case payload != "" && !json.Valid([]byte(payload)):
		return i18n.Errorf(sayBadPayload)
	}
	return nil
}

func checkRoom(tx *store.Tx) error {
	open, err := tx.CountOpenRuns()
	if err == nil && open >= maxQueued {
		return i18n.Errorf(sayQueueFull, open)
	}
	return err
}

// Order is a request from the terminal to run a job.
type Order struct {
	Job     string `json:"job"`
	Payload string `json:"payload,omitempty"` // JSON
	// From, if set, is the step at which to go through the job's last run again.
	From string `json:"from,omitempty"`
}

// Start queues a run, and returns its id.
func (s *Service) Start(o Order) (int64, error) {
	job := s.rules().Job(o.Job)
	if job == nil {
		return 0, i18n.Errorf(sayUnknownJob, o.Job)
	}
	r := s.queued(job, store.Trigger{Kind: store.ByHand, Payload: o.Payload})
	err := checkPayload(o.Payload)
	if o.From != "" && o.Payload != "" {
		return 0, i18n.Errorf(sayFromOrPayload)
	}
	if o.From != "" {
		r, err = s.rerun(job, o.From)
	}
	if err != nil {
		return 0, err
	}
	ids, err := s.enqueue(nil, r)
	if err != nil {
		return 0, err
	}
	return ids[0], nil
}

// StartOnMessage queues a run for a message that fits the job's on_message. Its result
// will be the message's answer. The run commits together with also.
func (s *Service) StartOnMessage(job *config.Job, m chat.Message, also func(*store.Tx) error) error {
	t := store.Trigger{Kind: store.ByMessage, At: m.SentAt, Payload: m.Text, Message: m.Text, Groups: map[string]string{}}
	for i, group := range job.OnMessage.FindStringSubmatch(m.Text) {
		group = s.secrets.Clean(group)
		t.Groups[strconv.Itoa(i)] = group
		if name := job.OnMessage.SubexpNames()[i]; name != "" {
			t.Groups[name] = cmp.Or(t.Groups[name], group) // alternatives may share a name
		}
	}
	return s.startForMessage(job, t, m, also)
}

// StartByName is StartOnMessage for a message that asks for the job by name.
func (s *Service) StartByName(job *config.Job, payload string, m chat.Message, also func(*store.Tx) error) error {
	return s.startForMessage(job, store.Trigger{Kind: store.ByHand, Payload: payload}, m, also)
}

func (s *Service) startForMessage(job *config.Job, t store.Trigger, m chat.Message, also func(*store.Tx) error) error {
	t.Asker = &store.Asker{Conversation: m.Conversation, Sender: m.Sender, MessageID: m.ID}
	t.Guest = !s.rules().IsOwner(m.Sender)
	_, err := s.enqueue(also, s.queued(job, t))
	return err
}

var (
	sayNoListener  = i18n.Phrase{ZH: "没有任务监听事件", EN: "no job listens to the event"}
	sayAddListener = i18n.Phrase{
		ZH: "%w %q：请在配置里给某个任务加上 on_event = %[2]q",
		EN: "%w %q: add on_event = %[2]q to a job in the config",
	}
	sayOtherEvents = i18n.Phrase{
		ZH: "%w %q：请给某个任务加上这个 on_event，或者改用：%s",
		EN: "%w %q: give a job that on_event, or use one of: %s",
	}
	sayLargePayload = i18n.Phrase{
		ZH: "数据超过了 %d MB：请存成文件，只传文件名",
		EN: "the payload is over %d MB: put the data in a file, and send its name",
	}
	sayBadPayload = i18n.Phrase{
		ZH: "数据不是 JSON：请写成 '{\"id\": \"TEST-12\"}' 这样，或者不写",
		EN: "the payload is not JSON: write one such as '{\"id\": \"TEST-12\"}', or none",
	}
	sayQueueFull = i18n.Phrase{
		ZH: "已有 %d 次运行在排队，所以事件没有保存：请稍后再发",
		EN: "%d runs are waiting already, so the event was not stored: send it again later",
	}
	sayUnknownJob = i18n.Phrase{
		ZH: "没有叫 %q 的任务：用 `wegate jobs` 查看",
		EN: "there is no job %q: `wegate jobs` lists them",
	}
	sayFromOrPayload = i18n.Phrase{
		ZH: "--from 会沿用上次运行的数据：两者只能给一个",
		EN: "--from uses the payload of the last run: give one or the other",
	}
)
