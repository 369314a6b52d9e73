package wecomtest

import (
	"cmp"
	"crypto/rand"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// AppOptions are the choices for an [App]. The zero value is the usual app.
type AppOptions struct {
	// Users is the app's visible range. Empty means anyone.
	Users []string
	// Retries is how often a callback that got no 200 in five seconds is
	// repeated. The default is WeCom's 3; a negative number means never.
	Retries int
	// RetryGap is the pause before each. The default is 100 ms.
	RetryGap time.Duration
	// NoQuota turns off the limits of 30 sends a minute and 1000 an hour.
	NoQuota bool
}

// App is a self-built app, alone in its company. Its chats are named in lower case.
type App struct {
	Screen
	CorpID                string
	AgentID               int64
	Secret, Token, AESKey string

	options AppOptions
	kfs     []*KF

	tokens            map[string]time.Time // when each was issued
	token             string               // the newest
	fetches           int
	badSecrets        int
	blockedUntil      time.Time
	untrusted         bool
	answersToLose     int
	sends             map[string]*rate
	duplicateUntil    map[string]time.Time // by request body
	callbackURL       string
	lastID            int64
	previousCallbacks map[string]*Delivery // by user
}

// NewApp makes an app with new credentials.
func (s *Server) NewApp(o AppOptions) *App {
	defer s.lock()()
	o.Retries, o.RetryGap = cmp.Or(o.Retries, 3), cmp.Or(o.RetryGap, 100*time.Millisecond)
	a := &App{
		Screen: newScreen(s), options: o,
		CorpID: newID("ww"), AgentID: 1000002, Secret: newID("secret"), Token: rand.Text(), AESKey: (rand.Text() + rand.Text())[:43],
		tokens: map[string]time.Time{}, sends: map[string]*rate{}, duplicateUntil: map[string]time.Time{},
		lastID: 1<<62 + time.Now().UnixNano()>>8, previousCallbacks: map[string]*Delivery{},
	}
	s.apps = append(s.apps, a)
	return a
}

// TrustCaller says whether [CallerIP] is among the app's trusted addresses, as
// it is at first. If not, every call but gettoken gets error 60020.
func (a *App) TrustCaller(trusted bool) {
	defer a.server.lock()()
	a.untrusted = !trusted
}

// RevokeTokens ends every access token early.
func (a *App) RevokeTokens() {
	defer a.server.lock()()
	for token := range a.tokens {
		a.tokens[token] = time.Time{}
	}
}

// TokenFetches counts the calls to gettoken, refused ones too.
func (a *App) TokenFetches() int {
	defer a.server.lock()()
	return a.fetches
}

// LoseNextAnswer lets the next send take effect, and then breaks its connection.
func (a *App) LoseNextAnswer() {
	defer a.server.lock()()
	a.answersToLose++
}

const tokenLife = 2 * time.Hour

func (s *Server) issueToken(r *http.Request) answer {
	query := r.URL.Query()
	i := slices.IndexFunc(s.apps, func(a *App) bool { return a.CorpID == query.Get("corpid") })
	if i < 0 {
		return refuse(40013)
	}
	a := s.apps[i]
	a.fetches++
	if s.now().Before(a.blockedUntil) {
		return refuse(CodeInvented)
	}
	if query.Get("corpsecret") != a.Secret {
		a.badSecrets++
		if a.badSecrets >= 5 { // the real threshold is not known
			a.blockedUntil = s.now().Add(time.Hour)
		}
		return refuse(40001)
	}
	if s.since(a.tokens[a.token]) >= tokenLife {
		a.token = newID("token")
		a.tokens[a.token] = s.now()
	}
	return answer{fields: object{"access_token": a.token, "expires_in": int(tokenLife.Seconds())}}
}

func (s *Server) appAPI(handle func(*App, *http.Request) answer) http.Handler {
	return s.api(func(r *http.Request) answer {
		token := r.URL.Query().Get("access_token")
		if token == "" {
			return refuse(41001)
		}
		for _, a := range s.apps {
			switch issued, known := a.tokens[token]; {
			case !known:
			case s.since(issued) >= tokenLife:
				return refuse(42001)
			case a.untrusted:
				return refuse(60020)
			default:
				return handle(a, r)
			}
		}
		return refuse(40014)
	})
}

func (a *App) is(agentID string) bool { return agentID == strconv.FormatInt(a.AgentID, 10) }

func (a *App) describe(r *http.Request) answer {
	if !a.is(r.URL.Query().Get("agentid")) {
		return refuse(301002)
	}
	return answer{fields: object{"agentid": a.AgentID, "name": "Test app"}}
}

func (a *App) upload(r *http.Request) answer { return a.server.receiveUpload(a.CorpID, r) }

func (a *App) download(r *http.Request) answer {
	if f := a.server.media(a.CorpID, r.URL.Query().Get("media_id")); f != nil {
		return answer{file: f}
	}
	return refuse(40007)
}

func (a *App) send(r *http.Request) answer {
	body, _ := io.ReadAll(r.Body) // already in memory
	p, ok := parsePost(body)
	if !ok {
		return refuse(40008)
	}
	if !a.is(p.AgentID.String()) {
		return refuse(40056)
	}
	b, code := a.bubble(p)
	if code != 0 {
		return refuse(code)
	}
	valid, invalid := a.recipients(p.ToUser)
	if len(valid) == 0 {
		return refuse(81013)
	}
	if !a.isDuplicate(p, string(body)) {
		for _, user := range valid {
			a.sends[user] = cmp.Or(a.sends[user], &rate{})
			if a.options.NoQuota || a.sends[user].allow(a.server.now(), 30, 1000) { // the excess vanishes
				a.show(user, b)
			}
		}
	}
	if a.answersToLose > 0 {
		a.answersToLose--
		return refuse(loseAnswer)
	}
	return answer{fields: object{"msgid": newID("msg"), "invaliduser": strings.Join(invalid, "|")}}
}

func (a *App) bubble(p post) (Bubble, int) {
	switch {
	case p.Type == "text" || p.Type == "markdown":
		const limit = 2048 // the excess is cut without an error
		text := p.payload.Content
		p.payload.Content = strings.ToValidUTF8(text[:min(len(text), limit)], "")
		return textBubble(p, limit)
	case isMedia(p.Type):
		return a.server.mediaBubble(a.CorpID, p)
	}
	return Bubble{}, 40008
}

func (a *App) recipients(to string) (valid, invalid []string) {
	if to == "@all" && len(a.options.Users) > 0 {
		to = strings.Join(a.options.Users, "|")
	}
	for user := range strings.SplitSeq(strings.ToLower(to), "|") {
		inRange := slices.ContainsFunc(a.options.Users, func(u string) bool { return strings.EqualFold(u, user) })
		if user != "" && (inRange || len(a.options.Users) == 0) {
			valid = append(valid, user)
		} else {
			invalid = append(invalid, user)
		}
	}
	return valid, invalid
}

func (a *App) isDuplicate(p post, body string) bool {
	if p.DuplicateCheck != 1 {
		return false
	}
	now := a.server.now()
	if now.Before(a.duplicateUntil[body]) {
		return true
	}
	a.duplicateUntil[body] = now.Add(min(time.Duration(cmp.Or(p.CheckSeconds, 1800))*time.Second, 4*time.Hour))
	return false
}
