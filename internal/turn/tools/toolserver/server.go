// Package toolserver offers wegate's own tools to agent programs over MCP, and
// relays their projects' MCP servers.
//
// An agent starts a small command, which runs Bridge and so joins the agent's
// pipes to a private Unix socket. No TCP port is opened. The bridge
// presents a token, which grants the tools of one session and nothing else.
package toolserver

import (
	"bufio"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wegate/internal/agent"
	"wegate/internal/daemon/control"
)

const (
	socketVariable = "WEGATE_TOOLS_SOCKET"
	tokenVariable  = "WEGATE_TOOLS_TOKEN" //nolint:gosec // a variable's name
	serverVariable = "WEGATE_TOOLS_SERVER"
	accepted       = "ok\n" // the answer to a good token

	greetingTimeout = 10 * time.Second
	maxMessage      = 4 << 20
)

// Server serves every session's tools. Its methods may be called concurrently.
type Server struct {
	// Log is told of a relayed server that fails. It is silent unless set before use.
	Log *slog.Logger

	bridge []string
	socket string
	ctx    context.Context // ends at Close
	cancel context.CancelFunc
	wg     sync.WaitGroup

	mu       sync.Mutex
	listener net.Listener // nil until an agent needs it
	byKey    map[string]*Grant
	// byToken is keyed by a digest, so the time of a look-up tells nothing of a token.
	byToken map[[sha256.Size]byte]*Grant
}

// New returns a server whose agents start the command bridge, which must run Bridge.
// The socket is opened when an agent needs it, in place of any that was left there.
func New(bridge []string, socket string) *Server {
	s := &Server{Log: slog.New(slog.DiscardHandler), bridge: bridge, socket: socket, byKey: map[string]*Grant{}, byToken: map[[sha256.Size]byte]*Grant{}}
	s.ctx, s.cancel = context.WithCancel(context.Background())
	return s
}

// Grant returns the grant of the session with this key. The first call makes
// it, with offered as the tools that the agent sees; their Call is not used.
func (s *Server) Grant(key string, offered []agent.Tool) *Grant {
	s.mu.Lock()
	defer s.mu.Unlock()
	g := s.byKey[key]
	if g == nil {
		g = newGrant(s, rand.Text())
		s.byKey[key] = g
		s.byToken[sha256.Sum256([]byte(g.token))] = g
		g.Offer(offered)
	}
	return g
}

// Revoke makes a session's token worthless, and drops its connections.
func (s *Server) Revoke(key string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if g := s.byKey[key]; g != nil {
		delete(s.byKey, key)
		delete(s.byToken, sha256.Sum256([]byte(g.token)))
		g.revoke()
	}
}

// Listen opens the socket unless it is open. Grant.MCP does so too; call Listen
// first to learn why that would fail.
func (s *Server) Listen() error {
	_, err := s.Socket()
	return err
}

// Paths returns the bridge's program and the socket, which it opens if it can.
func (s *Server) Paths() []string {
	socket, _ := s.Socket() // Listen reports the error
	return append([]string{socket}, s.bridge[:min(len(s.bridge), 1)]...)
}

// Close drops every connection, waits for running calls and removes the socket.
func (s *Server) Close() error {
	s.mu.Lock()
	s.cancel()
	listener := s.listener
	s.listener = nil
	s.mu.Unlock()
	var err error
	if listener != nil {
		err = listener.Close()
	}
	s.wg.Wait()
	return err
}

// Socket returns the socket's path, and opens it unless it is open.
func (s *Server) Socket() (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return "", errors.New("the tool server is closed")
	}
	if s.listener == nil {
		listener, err := control.ListenPrivately(s.socket)
		if err != nil {
			return "", fmt.Errorf("open the socket for wegate's tools: %w", err)
		}
		s.listener = listener
		s.wg.Go(func() { s.accept(listener) })
	}
	return s.socket, nil
}

func (s *Server) accept(listener net.Listener) {
	for {
		conn, err := listener.Accept()
		if err != nil {
			return // it was closed
		}
		s.wg.Go(func() { s.serve(conn) })
	}
}

func (s *Server) serve(conn net.Conn) {
	defer conn.Close()
	hangUp := func() { _ = conn.Close() }
	defer context.AfterFunc(s.ctx, hangUp)()

	in := bufio.NewReader(conn)
	g, relayed := s.greet(conn, in)
	if g == nil {
		return
	}
	defer context.AfterFunc(g.ctx, hangUp)()
	transport := &mcp.IOTransport{Reader: io.NopCloser(in), Writer: conn, MaxLineLength: maxMessage}
	if relayed != "" {
		if err := g.relay(relayed, transport); err != nil && g.ctx.Err() == nil {
			s.Log.Warn("an MCP server could not be reached for an agent", "error", err)
		}
		return
	}
	if session, err := g.newMCPServer().Connect(g.ctx, transport, nil); err == nil {
		_ = session.Wait() // however the agent left, there is nobody to tell
	}
}

// greet reads the token from a connection's first line, and accepts it if it is
// known. The rest of the line names the server to relay, if there is one.
func (s *Server) greet(conn net.Conn, in *bufio.Reader) (g *Grant, relayed string) {
	_ = conn.SetReadDeadline(time.Now().Add(greetingTimeout))
	line, err := in.ReadSlice('\n')
	if err != nil {
		return nil, ""
	}
	_ = conn.SetReadDeadline(time.Time{})
	token, relayed, _ := strings.Cut(strings.TrimSpace(string(line)), " ")
	s.mu.Lock()
	g = s.byToken[sha256.Sum256([]byte(token))]
	s.mu.Unlock()
	if g == nil {
		return nil, ""
	}
	if _, err := io.WriteString(conn, accepted); err != nil {
		return nil, ""
	}
	return g, relayed
}
