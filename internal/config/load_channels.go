package config

import (
	"errors"
	"maps"
	"net"
	"slices"
	"strings"
	"time"

	"wegate/internal/util/i18n"
	"wegate/routing"
)

// minTokenLength is the shortest token that an API client may have.
const minTokenLength = 16

func (l *loader) wechat(t *table) {
	baseURL := t.get("base_url")
	if override := l.env.Get("WEGATE_WECHAT_URL"); override != "" {
		baseURL.data, baseURL.path = "${WEGATE_WECHAT_URL}", []string{"WEGATE_WECHAT_URL"}
	}
	l.c.WeChat = WeChat{
		BaseURL:        baseURL.baseURL("https://ilinkai.weixin.qq.com"),
		CDNURL:         t.get("cdn_url").baseURL(""),
		ChannelVersion: t.get("channel_version").text(),
		SendGap:        t.get("send_gap").duration(1500 * time.Millisecond),
		SendBudget:     t.get("send_budget").integer(10, 0),
		CaptionWait:    t.get("caption_wait").duration(20 * time.Second),
	}
	t.done()
}

func (l *loader) wecom(t *table) {
	w := &l.c.WeCom
	lines := map[string]int{}
	each := func(kind string, read func(*table)) {
		for _, channel := range t.get(kind).named() {
			if line, taken := lines[channel.key()]; taken {
				channel.fail(sayChannelNameTaken, line)
			}
			lines[channel.key()] = channel.at.line
			read(channel)
			channel.done()
		}
	}
	each("robots", func(t *table) { w.Robots = append(w.Robots, readRobot(t, w.Robots)) })
	each("apps", func(t *table) { w.Apps = append(w.Apps, readApp(t)) })
	each("webhooks", func(t *table) { w.Webhooks = append(w.Webhooks, readWebhook(t)) })
	each("kf", func(t *table) { w.KF = append(w.KF, readKF(t, w.KF)) })
	t.done()
}

func readRobot(t *table, others []Robot) Robot {
	r := Robot{
		Name:        t.key(),
		BotID:       t.get("bot_id").needLike(sayBotIDExample.With()).text(),
		Secret:      t.get("secret").need(`"${WECOM_BOT_SECRET}"`).secret(),
		DisplayName: t.get("display_name").text(),
		URL:         t.get("url").address("ws", ""),
	}
	for _, other := range others {
		if other.BotID == r.BotID && other.URL == r.URL {
			t.get("bot_id").fail(saySameBotID, other.Name)
		}
	}
	return r
}

func readApp(t *table) App {
	return App{
		Name:    t.key(),
		CorpID:  t.get("corp_id").need(`"..." (企业ID)`).text(),
		AgentID: int64(t.get("agent_id").need("1000002").integer(0, 1)),
		Secret:  t.get("secret").need(`"${WECOM_APP_SECRET}"`).secret(),
		Token:   t.get("token").need(`"${WECOM_TOKEN}"`).secret(),
		AESKey:  t.get("aes_key").aesKey(),
		Listen:  t.get("listen").need(`"127.0.0.1:8751"`).listen(),
		BaseURL: t.get("base_url").baseURL(""),
	}
}

func readKF(t *table, others []KF) KF {
	k := KF{
		Name:     t.key(),
		CorpID:   strings.TrimSpace(t.get("corp_id").need(`"..." (企业ID)`).text()),
		OpenKFID: strings.TrimSpace(t.get("open_kfid").needLike(sayKFIDExample.With()).text()),
		Secret:   t.get("secret").need(`"${WECOM_APP_SECRET}"`).secret(),
		Token:    t.get("token").need(`"${WECOM_TOKEN}"`).secret(),
		AESKey:   t.get("aes_key").aesKey(),
		Listen:   t.get("listen").need(`"127.0.0.1:8751"`).listen(),
		BaseURL:  t.get("base_url").baseURL(""),
	}
	for _, other := range others {
		if other.OpenKFID == k.OpenKFID {
			t.get("open_kfid").fail(saySameKFID, other.Name)
		}
	}
	return k
}

func (v value) aesKey() string {
	key := v.need(`"${WECOM_AES_KEY}"`).secret()
	if len(key) != 43 {
		v.fail(sayBadAESKey, len(key))
	}
	return key
}

// listensOn reports whether callbacks from WeCom arrive at an address.
func (w WeCom) listensOn(address string) bool {
	return slices.ContainsFunc(w.Apps, func(a App) bool { return a.Listen == address }) ||
		slices.ContainsFunc(w.KF, func(k KF) bool { return k.Listen == address })
}

func readWebhook(t *table) Webhook {
	key := t.get("key").need(`"${WECOM_OPS_KEY}"`).secret()
	// WeCom shows the whole address, so that is what people paste.
	if _, rest, found := strings.Cut(key, "?key="); found {
		key, _, _ = strings.Cut(rest, "&")
		t.l.addSecret(key)
	}
	return Webhook{Name: t.key(), Key: key, BaseURL: t.get("base_url").baseURL("")}
}

func (l *loader) api(t *table) {
	listen, clients := t.get("listen"), t.get("clients")
	a := API{Listen: listen.listen(), Clients: map[string]string{}, RateLimit: t.get("rate_limit").integer(120, 0)}
	holders := map[string]string{}
	for _, entry := range clients.table().entries() {
		entry.checkName(entry.key())
		token := entry.secret()
		if len([]rune(token)) < minTokenLength {
			entry.fail(sayShortToken, minTokenLength)
		} else if holder, taken := holders[token]; taken {
			entry.fail(saySameToken, holder)
		}
		holders[token], a.Clients[entry.key()] = entry.key(), token
	}
	host, port, _ := net.SplitHostPort(a.Listen)
	switch {
	case a.Listen == "":
		if len(a.Clients) > 0 {
			clients.warn(i18n.AdviseAfterColon(sayAPIClosed.With(), sayAPIClosedRemedy.With()))
		}
	case port != "0" && l.c.WeCom.listensOn(a.Listen):
		listen.reject(sayPortOfApp)
	case len(a.Clients) == 0:
		listen.warn(i18n.AdviseAfterColon(sayNoClients.With(), sayNoClientsRemedy.With()))
	case host != "localhost" && !net.ParseIP(host).IsLoopback():
		listen.warn(i18n.AdviseAfterColon(sayPlainHTTP.With(), sayPlainHTTPRemedy.With()))
	}
	l.c.API = a
	t.done()
}

func (l *loader) owners(v value) {
	for _, item := range v.items() {
		owner, err := routing.ParseConversation(item.senderText())
		if err != nil {
			item.reject(sayNotConversation)
		} else if strings.Contains(owner.String(), "*") {
			item.reject(sayWildOwner)
		} else if err := l.c.checkChannel(owner); err != nil {
			item.warn(err)
		}
		l.c.Owners = append(l.c.Owners, owner)
	}
}

// conversationPattern reads a conversation in which * is a wildcard.
func (v value) conversationPattern() string {
	s := v.senderText()
	c, err := routing.ParseConversation(s)
	switch {
	case err == nil:
		if err := v.l.c.checkChannel(c); err != nil {
			v.warn(err)
		}
	case strings.HasPrefix(s, "*"), strings.HasPrefix(s, "wecom:") && strings.Contains(s, "*"):
	default:
		v.reject(sayWithWildcard, sayNotConversation.With())
	}
	v.warnIfPublic(s)
	return s
}

// warnIfPublic warns of a pattern such as wecom:*, which was perhaps written for
// colleagues, and also admits every customer of a kf account.
func (v value) warnIfPublic(pattern string) {
	start := strings.TrimRight(pattern, "*:")
	for _, k := range v.l.c.WeCom.KF {
		name := "wecom:" + k.Name
		if strings.HasSuffix(pattern, "*") && start != name && strings.HasPrefix(name, start) {
			v.warn(i18n.AdviseAfterColon(sayAdmitsCustomers.With(pattern, name), sayAdmitsCustomersRemedy.With(name+":*")))
		}
	}
}

// checkChannel fails for a conversation on a robot, app or client that is not defined.
func (c *Config) checkChannel(conv routing.Conversation) error {
	var name string
	var kind i18n.Phrase
	var known []string
	switch conv.Channel {
	case routing.API:
		name, kind = conv.ID, sayAPIClient
		known = slices.Sorted(maps.Keys(c.API.Clients))
	case routing.WeCom:
		name, kind = conv.Name, sayWeComChannel
		for _, r := range c.WeCom.Robots {
			known = append(known, r.Name)
		}
		for _, a := range c.WeCom.Apps {
			known = append(known, a.Name)
		}
		for _, k := range c.WeCom.KF {
			known = append(known, k.Name)
		}
	default:
		return nil
	}
	if strings.Contains(name, "*") || slices.Contains(known, name) {
		return nil
	}
	return i18n.Advise(sayUnknownChannel.With(name, kind.With()), suggest(name, known))
}

func (l *loader) notifiers(v value) {
	l.c.Notifiers = map[string]Notifier{}
	for _, t := range v.named() {
		if _, err := l.c.ParseTarget(t.key()); err == nil {
			t.fail(sayNotifierNameTaken)
		}
		l.c.Notifiers[t.key()] = Notifier{
			Name:    t.key(),
			Command: t.get("command").need(`["/path/to/program"]`).command(),
			Env:     t.get("env").environment(),
		}
		t.done()
	}
}

// ParseTarget reads where a notice should go: "owner", a conversation, a name, a
// webhook (NAME or wecom:NAME) or a notifier.
func (c *Config) ParseTarget(s string) (Target, error) {
	if s == string(ToOwner) {
		return Target{Kind: ToOwner}, nil
	}
	if _, ok := c.Notifiers[s]; ok {
		return Target{Kind: ToNotifier, Name: s}, nil
	}
	known := append([]string{string(ToOwner)}, slices.Sorted(maps.Keys(c.Notifiers))...)
	for _, w := range c.WeCom.Webhooks {
		if w.Name == strings.TrimPrefix(s, "wecom:") {
			return Target{Kind: ToWebhook, Name: w.Name}, nil
		}
		known = append(known, w.Name)
	}
	conv, err := routing.ParseConversation(s)
	if err != nil {
		conv, err = c.Named(s)
	}
	switch _, ambiguous := errors.AsType[*AmbiguousNameError](err); {
	case ambiguous:
		return Target{}, err
	case err != nil:
		return Target{}, i18n.Errorf(sayUnknownTarget, s, suggest(s, known))
	case conv.Channel == routing.API:
		return Target{}, i18n.Errorf(sayAPITarget, s)
	case strings.Contains(s, "*"):
		return Target{}, i18n.Errorf(sayWildTarget, s)
	}
	if err := c.checkChannel(conv); err != nil {
		return Target{}, err
	}
	return Target{Kind: ToConversation, Conversation: conv}, nil
}
