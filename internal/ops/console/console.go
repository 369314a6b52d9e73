// Package console serves wegate's web page. It runs in a process of its own and
// reads the home afresh for each request, so a gateway may come and go
// meanwhile. The only thing that it can change is which accounts are linked.
package console

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strconv"
	"sync/atomic"
	"time"

	"wegate/internal/config"
	"wegate/internal/daemon"
	"wegate/internal/util/listen"
)

const maxHeader = 64 << 10 // other programs on loopback add their cookies to ours

// Server is a console that listens on loopback.
type Server struct {
	options  daemon.Options
	listener net.Listener
	auth     *authenticator
	linker   linker
	tallies  tallies
	// lastGood keeps the language and zone while the config on disk is broken.
	lastGood atomic.Pointer[config.Config]
}

// Listen opens a port on 127.0.0.1, or with 0 any free one. Serve closes it.
func Listen(o daemon.Options, port uint16) (*Server, error) {
	listener, err := listen.On("tcp", "127.0.0.1:"+strconv.Itoa(int(port)))
	if err != nil {
		return nil, fmt.Errorf("%w: choose another --port, or leave it out for any free one", err)
	}
	return &Server{options: o, listener: listener, auth: newAuthenticator(listener.Addr().(*net.TCPAddr).Port)}, nil
}

// NewLink returns an address that lets one browser in, once. It replaces any
// link that has not been used.
func (s *Server) NewLink() string {
	return "http://" + s.listener.Addr().String() + enterPath + "?token=" + s.auth.newToken()
}

// Serve answers requests until ctx ends.
func (s *Server) Serve(ctx context.Context) error {
	server := &http.Server{
		Handler: s.handler(), BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, MaxHeaderBytes: maxHeader,
	}
	defer s.linker.close()
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(s.listener); !errors.Is(err, http.ErrServerClosed) {
		return errors.Join(err, server.Close())
	}
	return nil
}

func (s *Server) handler() http.Handler {
	inside := http.NewServeMux()
	inside.Handle("GET /{$}", s.page("overview", "overview", s.overview))
	inside.Handle("GET /route", s.page("route", "route", route))
	inside.Handle("POST /route", s.page("route", "route", route))
	inside.Handle("GET /turns", s.page("turns", "turns", turns))
	inside.Handle("GET /turns/{id}", s.page("turns", "turn", s.turn))
	inside.Handle("GET /usage", s.page("usage", "usage", usageTotals))
	inside.Handle("GET /jobs", s.page("jobs", "jobs", s.jobs))
	inside.Handle("GET /jobs/{id}", s.page("jobs", "run", s.run))
	inside.Handle("GET /login", s.page("login", "login", s.login))
	inside.Handle("POST /login", s.action("login", s.steerLogin))
	inside.HandleFunc("GET /login/qr.png", s.qr)
	inside.HandleFunc("POST /look", chooseLook)
	inside.Handle("/", s.page("", "problem", func(v *visit) (any, error) {
		return nil, v.refuse(http.StatusNotFound, "problem.no-page")
	}))

	outside := http.NewServeMux()
	outside.HandleFunc("GET /assets/{name}", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "max-age=60")
		http.ServeFileFS(w, r, files, "assets/"+r.PathValue("name"))
	})
	outside.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		switch entering := r.Method == http.MethodGet && r.URL.Path == enterPath; {
		case entering && (s.auth.hasSession(r) || s.auth.enter(w, r)):
			http.Redirect(w, r, "/", http.StatusSeeOther)
		case s.auth.hasSession(r):
			inside.ServeHTTP(w, r)
		default:
			render(w, http.StatusUnauthorized, "locked", frame{Lang: s.arrive(r).lang, Locked: true})
		}
	})
	return guard(outside)
}
