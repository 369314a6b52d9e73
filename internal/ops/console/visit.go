package console

import (
	"errors"
	"io/fs"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"wegate/internal/access"
	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/store"
	"wegate/internal/util/i18n"
)

// visit is one request, with the home as it is at that moment.
type visit struct {
	*http.Request
	lang i18n.Language
	zone *time.Location

	config    *config.Config // nil if the one on disk is broken
	configErr error
	lastGood  *config.Config // config, or the one before it broke; nil if there has been none
	store     *store.Store
	rules     *access.Rules // without a config, they know only the accounts

	// live says that the page may yet change, so that the browser keeps asking.
	live bool
}

// arrive reads the config, and chooses the language and zone.
func (s *Server) arrive(r *http.Request) *visit {
	v := &visit{Request: r, zone: time.Local}
	if cfg, err := config.Load(string(s.options.Home), s.options.Env); err != nil {
		v.configErr = err
	} else {
		v.config = cfg
		s.lastGood.Store(cfg)
	}
	v.lastGood = s.lastGood.Load()
	if v.lastGood != nil {
		v.lang, v.zone = v.lastGood.Language, v.lastGood.Location
	} else {
		v.lang = config.LanguageOf(string(s.options.Home), s.options.Env)
	}
	if lang := i18n.Language(cookie(r, languageCookie)); lang == i18n.Chinese || lang == i18n.English {
		v.lang = lang
	}
	return v
}

// read calls use with the store open. Unlike daemon.Read it goes on without a
// config, since the record is most wanted when something is broken.
func (s *Server) read(v *visit, use func() error) (err error) {
	if err := v.ParseForm(); err != nil {
		return v.refuse(http.StatusBadRequest, "problem.form", maxForm>>20, err)
	}
	if v.store, err = daemon.OpenRecord(s.options); err != nil {
		return err
	}
	defer v.store.Close()
	if v.config != nil {
		v.rules, err = access.Load(v.config, v.store)
	} else {
		v.rules, err = access.WithoutConfig(v.store)
	}
	if err != nil {
		return err
	}
	return use()
}

// page shows what fill returns in a template, under a tab.
func (s *Server) page(tab, template string, fill func(*visit) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := s.arrive(r)
		var body any
		if err := s.read(v, func() (err error) {
			body, err = fill(v)
			return err
		}); err != nil {
			v.fail(w, tab, err)
			return
		}
		f := v.frame(tab)
		f.Body = body
		render(w, http.StatusOK, template, f)
	}
}

// action takes a form, and sends the browser to the tab's page, with the query that do returns.
func (s *Server) action(tab string, do func(*visit) (url.Values, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		v := s.arrive(r)
		var query url.Values
		if err := s.read(v, func() (err error) {
			query, err = do(v)
			return err
		}); err != nil {
			v.fail(w, tab, err)
			return
		}
		next := url.URL{Path: "/" + tab, RawQuery: query.Encode()}
		http.Redirect(w, r, next.String(), http.StatusSeeOther)
	}
}

// refusal is a request that cannot be met, in the reader's language.
type refusal struct {
	status int
	text   string
}

func (r *refusal) Error() string { return r.text }

func (v *visit) refuse(status int, phrase string, args ...any) error {
	return &refusal{status, say(v.lang, phrase, args...)}
}

func (v *visit) fail(w http.ResponseWriter, tab string, err error) {
	r, refused := errors.AsType[*refusal](err)
	if !refused {
		r = &refusal{http.StatusInternalServerError, say(v.lang, "problem.read", err)}
	}
	v.live = !refused && v.Method == http.MethodGet // it may pass
	f := v.frame(tab)
	f.Body = r.text
	render(w, r.status, "problem", f)
}

// number returns a parameter that counts something, or 0 if it is not given.
func (v *visit) number(name string) (int64, error) {
	text := v.Form.Get(name)
	if text == "" {
		return 0, nil
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 0 {
		return 0, v.refuse(http.StatusBadRequest, "problem.number", name)
	}
	return n, nil
}

// with returns this page's address with one parameter changed, or for 0 left out.
func (v *visit) with(name string, n int64) string {
	query := v.URL.Query()
	query.Del(name)
	if n != 0 {
		query.Set(name, strconv.FormatInt(n, 10))
	}
	return (&url.URL{Path: v.URL.Path, RawQuery: query.Encode()}).String()
}

// frame is what every template gets.
type frame struct {
	Lang  i18n.Language
	Theme string // empty for the system's
	Tab   string
	Here  string
	Zone  string
	Live  bool
	// Locked says that the browser has not entered, and may learn nothing of the home.
	Locked bool

	NoConfig    bool
	ConfigError error

	Body any
}

func (v *visit) frame(tab string) frame {
	f := frame{Lang: v.lang, Tab: tab, Here: v.URL.RequestURI(), Zone: zoneName(v.zone)}
	f.Live = v.live || v.configErr != nil // so that the error goes once it is mended
	if theme := cookie(v.Request, themeCookie); theme == "light" || theme == "dark" {
		f.Theme = theme
	}
	f.NoConfig = errors.Is(v.configErr, fs.ErrNotExist)
	if v.configErr != nil && !f.NoConfig {
		f.ConfigError = v.configErr
	}
	return f
}

// zoneName gives the machine's own zone, which has no name, as its offset.
func zoneName(zone *time.Location) string {
	if zone == time.Local {
		return time.Now().Format("UTC-07:00")
	}
	return zone.String()
}

const (
	languageCookie = "wegate_language"
	themeCookie    = "wegate_theme"
)

// chooseLook remembers a language or theme in the browser.
func chooseLook(w http.ResponseWriter, r *http.Request) {
	const year, maxChoice = 365 * 24 * time.Hour, 8
	for field, name := range map[string]string{"language": languageCookie, "theme": themeCookie} {
		if choice := r.PostFormValue(field); choice != "" && len(choice) <= maxChoice {
			setCookie(w, name, url.QueryEscape(choice), year)
		}
	}
	http.Redirect(w, r, ownAddress(r.PostFormValue("back")), http.StatusSeeOther) //nolint:gosec // ownAddress keeps it on this site
}

// ownAddress returns address if it is a path on this site, and else the overview's.
func ownAddress(address string) string {
	u, err := url.Parse(address)
	if err != nil || !strings.HasPrefix(u.Path, "/") || strings.HasPrefix(u.Path, "//") {
		return "/"
	}
	return (&url.URL{Path: u.Path, RawQuery: u.RawQuery}).String()
}
