package ilinktest

import (
	"io"
	"net/http"
)

// Fault is a way for a call to go wrong. Unless it says so, the call has no effect.
type Fault int

// The faults.
const (
	ServerError      Fault = iota + 1 // HTTP 503
	ClientError                       // HTTP 400, with x-error-message
	HTMLBody                          // HTTP 200 with a web page; for Upload, that is success without its header
	CutOffBody                        // the connection breaks in mid-body
	Reset                             // the connection breaks before any response
	Hang                              // no response, until the client gives up
	HangAfterHeaders                  // no body, until the client gives up
	LoseResponse                      // the call takes effect, then HTTP 502
	StaleToken                        // -14, though the token is good; see also [Phone.Unlink]
)

// Forever is a number of times that lasts until [Server.Heal].
const Forever = -1

type injection struct {
	fault   Fault
	refusal *refusal
	left    int
}

// Inject makes the next calls of an endpoint fail, after any faults already
// queued for it. A poll that is being held is not affected; [Server.Disconnect] ends it.
func (s *Server) Inject(e Endpoint, f Fault, times int) {
	in := &injection{fault: f, left: times}
	if f == StaleToken {
		in.refusal = staleToken
	}
	s.queue(e, in)
}

// Refuse is Inject for an API error with any code and errmsg.
func (s *Server) Refuse(e Endpoint, code int, message string, times int) {
	s.queue(e, &injection{refusal: &refusal{code, message}, left: times})
}

// Heal removes every fault that is still queued.
func (s *Server) Heal() { s.update(func() { clear(s.faults) }) }

func (s *Server) queue(e Endpoint, in *injection) {
	if in.left != 0 {
		s.update(func() { s.faults[e] = append(s.faults[e], in) })
	}
}

func (s *Server) nextFault(e Endpoint) *injection {
	if len(s.faults[e]) == 0 {
		return nil
	}
	in := s.faults[e][0]
	if in.left--; in.left == 0 {
		s.faults[e] = s.faults[e][1:]
	}
	return in
}

func (s *Server) misbehave(w http.ResponseWriter, r *request, in *injection) {
	switch in.fault {
	case ServerError:
		w.WriteHeader(http.StatusServiceUnavailable)
	case ClientError:
		cdnError(w, http.StatusBadRequest, "injected fault")
	case HTMLBody:
		_, _ = io.WriteString(w, "<html><body>Sign in to this network</body></html>")
	case CutOffBody:
		_, _ = io.WriteString(w, `{"msgs":[{"seq":`)
		flush(w)
		panic(http.ErrAbortHandler)
	case Reset:
		panic(http.ErrAbortHandler)
	case HangAfterHeaders:
		flush(w)
		s.hang(r)
	case Hang:
		s.hang(r)
	case LoseResponse:
		s.route(discard{}, r)
		w.WriteHeader(http.StatusBadGateway)
	default:
		s.respond(w, nil, in.refusal)
	}
}

func (s *Server) hang(r *request) {
	select {
	case <-r.ctx.Done():
	case <-s.closed:
	}
	panic(http.ErrAbortHandler)
}

func flush(w http.ResponseWriter) { _ = http.NewResponseController(w).Flush() }

// discard is a response that reaches nobody.
type discard struct{}

func (discard) Header() http.Header         { return http.Header{} }
func (discard) Write(p []byte) (int, error) { return len(p), nil }
func (discard) WriteHeader(int)             {}
