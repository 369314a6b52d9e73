package metrics

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/VictoriaMetrics/metrics"

	"wegate/internal/util/listen"
)

// Server answers at one address at a time. Set its fields before the first Listen.
type Server struct {
	Counters *Counters
	State    func() State

	mu      sync.Mutex
	address string
	stop    func() // nil unless it listens

	fault atomic.Pointer[error] // of the last Listen
}

// Fault returns why the server does not listen where it was last asked to.
func (s *Server) Fault() error {
	if fault := s.fault.Load(); fault != nil {
		return *fault
	}
	return nil
}

// Listen moves the server to an address. "" closes it. After an error it is closed.
func (s *Server) Listen(address string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	err := s.moveLocked(address)
	s.fault.Store(&err)
	return err
}

func (s *Server) moveLocked(address string) error {
	if address == s.address {
		return nil
	}
	if s.stop != nil {
		s.stop()
	}
	s.address, s.stop = "", nil
	if address == "" {
		return nil
	}
	listener, err := listen.On("tcp", address)
	if err != nil {
		return fmt.Errorf("%w: free that port, or give [metrics] listen another", err)
	}
	metrics.ExposeMetadata(true)
	mux := http.NewServeMux()
	mux.HandleFunc("GET /metrics", s.serveMetrics)
	mux.HandleFunc("GET /readyz", s.serveReady)
	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second, WriteTimeout: 30 * time.Second, IdleTimeout: 5 * time.Minute}
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(listener) }) // it ends only when it is closed
	s.address = address
	s.stop = func() {
		_ = server.Close()
		serving.Wait()
	}
	return nil
}

func (s *Server) serveMetrics(w http.ResponseWriter, _ *http.Request) {
	state := s.State()
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	state.write(w)
	s.Counters.write(w, state.Config)
}

func (s *Server) serveReady(w http.ResponseWriter, _ *http.Request) {
	if faults := s.State().faults(); len(faults) > 0 {
		http.Error(w, strings.Join(faults, "\n"), http.StatusServiceUnavailable)
		return
	}
	fmt.Fprintln(w, "ok")
}
