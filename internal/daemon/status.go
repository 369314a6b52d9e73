package daemon

import (
	"cmp"
	"context"
	"errors"
	"os"
	"slices"
	"time"

	"wegate/internal/access"
	"wegate/internal/channel"
	"wegate/internal/channel/kinds"
	"wegate/internal/chat"
	"wegate/internal/config"
	"wegate/internal/daemon/control"
	"wegate/internal/gateway/admission"
	"wegate/internal/store"
	"wegate/internal/turn/billing"
	"wegate/internal/util/i18n"
)

// maxUnknown is how many conversations that were turned away Status lists.
const maxUnknown = 20

// Status is wegate's health. Its JSON is what `wegate status --json` prints.
type Status struct {
	Running   bool      `json:"running"` // a gateway is
	PID       int       `json:"pid,omitempty"`
	Version   string    `json:"version,omitempty"`
	StartedAt time.Time `json:"started_at,omitzero"`
	Timezone  string    `json:"timezone"`

	Channels []channel.Status `json:"channels"`
	Accounts []Account        `json:"accounts"`
	store.Backlog
	Stuck []Stuck `json:"stuck"`
	// Unknown lists conversations that wrote, and reach no project.
	Unknown []chat.Conversation `json:"unknown_conversations"`
	Unpaid  []store.Unpaid      `json:"unpaid"`
	// Requests counts those that wait for the owner to allow them.
	Requests int `json:"requests"`

	ConfigError string `json:"config_error,omitempty"`
	StoreError  string `json:"store_error,omitempty"`
	// StoreDamaged says that StoreError will not pass by itself.
	StoreDamaged bool   `json:"store_damaged,omitempty"`
	MetricsError string `json:"metrics_error,omitempty"`
}

// Stuck is a conversation for which sends wait.
type Stuck struct {
	Conversation chat.Conversation `json:"conversation"`
	Name         string            `json:"name,omitempty"`
	Sends        int               `json:"sends"`
	Why          string            `json:"why,omitempty"`
}

// StatusRequest asks a gateway for its Status.
type StatusRequest struct {
	// Language is that of the channels' details and of the errors. None is English.
	Language i18n.Language `json:"language,omitempty"`
}

// Inspect returns the status of a home, from its gateway or else from its
// files. It takes no lock, and changes nothing.
func Inspect(ctx context.Context, o Options) (Status, error) { return InspectIn(ctx, o, i18n.English) }

// InspectIn is Inspect with the channels' details and the errors in a language.
func InspectIn(ctx context.Context, o Options, lang i18n.Language) (Status, error) {
	status, err := StatusRoute.Call(ctx, Socket(o.Home), StatusRequest{Language: lang})
	if !errors.Is(err, control.ErrNoServer) {
		return status, err
	}
	err = Read(o, func(rules *access.Rules, st *store.Store) (err error) {
		status, err = (&Daemon{Options: o, store: st}).status(rules, lang)
		return err
	})
	return status, err
}

// Read calls use with the config and the store as they are on disk.
func Read(o Options, use func(*access.Rules, *store.Store) error) error {
	cfg, err := config.Load(string(o.Home), o.Env)
	if err != nil {
		return err
	}
	st, err := OpenRecord(o)
	if err != nil {
		return err
	}
	defer st.Close()
	rules, err := access.Load(cfg, st)
	if err != nil {
		return err
	}
	return use(rules, st)
}

// Status returns the daemon's health now.
func (h *Daemon) Status() (Status, error) {
	return h.answerStatus(context.Background(), StatusRequest{})
}

func (h *Daemon) answerStatus(_ context.Context, req StatusRequest) (Status, error) {
	lang := cmp.Or(req.Language, i18n.English)
	s, err := h.status(h.Rules(), lang)
	if fault := h.store.Fault(); fault != nil {
		s.StoreError = lang.Say(sayMessagesWait, fault)
		s.StoreDamaged = errors.Is(fault, store.ErrDamaged)
	}
	if fault := h.metrics.Fault(); fault != nil {
		s.MetricsError = lang.Explain(fault)
	}
	return s, err
}

func (h *Daemon) status(rules *access.Rules, lang i18n.Language) (s Status, err error) {
	s = Status{
		Timezone: rules.Location.String(), Channels: h.channelStatuses(rules), Accounts: AccountsOf(rules),
		Stuck: []Stuck{}, Unknown: []chat.Conversation{}, Unpaid: []store.Unpaid{},
	}
	if h.serving {
		s.Running = true
		s.PID = os.Getpid()
		s.Version = h.Version
		s.StartedAt = h.started.In(rules.Location)
		addStates(s.Accounts, rules, s.Channels)
	}
	for i, c := range s.Channels {
		s.Channels[i].Health = chat.Health{State: c.State, Detail: c.DetailIn(lang)}
	}
	if rules.ReloadError != nil {
		s.ConfigError = lang.Explain(rules.ReloadError)
	}
	if s.Backlog, err = h.store.Backlog(); err != nil {
		return s, err
	}
	ledger, err := billing.Open(rules.Config, h.store)
	if err != nil {
		return s, err
	}
	for _, u := range ledger.Unpaid() {
		u.Since = u.Since.In(rules.Location)
		s.Unpaid = append(s.Unpaid, u)
	}
	requests, err := admission.Waiting(rules, h.store)
	if err != nil {
		return s, err
	}
	s.Requests = len(requests)
	refused, err := h.store.Refused(maxUnknown)
	if err != nil {
		return s, err
	}
	for _, c := range refused {
		if rules.Caller(c, c).DefaultProject() == "" && !rules.IsRevoked(c) {
			s.Unknown = append(s.Unknown, c)
		}
	}
	waiting, err := h.store.WaitingConversations()
	for _, c := range waiting {
		if sends, _ := h.store.WaitingSends(c); len(sends) > 0 {
			s.Stuck = append(s.Stuck, Stuck{Conversation: c, Name: rules.Name(c), Sends: len(sends), Why: sends[0].Detail})
		}
	}
	return s, err
}

func (h *Daemon) channelStatuses(rules *access.Rules) []channel.Status {
	list := []channel.Status{}
	if NeedsLogin(rules) {
		unlinked := chat.HealthOf(chat.NeedsLogin, sayRunLogin.With())
		list = append(list, channel.Status{Name: channel.OwnerWeChat, Health: unlinked})
	}
	if h.serving {
		isTerminal := func(s channel.Status) bool { return s.Name == h.terminal.Name() }
		return append(list, slices.DeleteFunc(h.channels.Statuses(), isTerminal)...)
	}
	stopped := chat.HealthOf(chat.Failing, sayGatewayStopped.With())
	for _, spec := range kinds.Specs(rules.ChannelEnv()) {
		list = append(list, channel.Status{Name: spec.Name, Health: stopped})
	}
	return list
}

// NeedsLogin reports whether WeChat is wanted but the owner is not linked: they
// have logged out, or no other channel receives messages.
func NeedsLogin(rules *access.Rules) bool {
	owner, _ := rules.OwnerChat()
	return kinds.NeedsLogin(rules.ChannelEnv(), owner)
}

var (
	sayMessagesWait   = i18n.Phrase{ZH: "%v；在此之前，消息会留在发送方那边", EN: "%v; until then, messages wait at the sender's end"}
	sayRunLogin       = i18n.Phrase{ZH: "请运行 `wegate login`", EN: "run `wegate login`"}
	sayGatewayStopped = i18n.Phrase{ZH: "网关没有在运行", EN: "the gateway is not running"}
)
