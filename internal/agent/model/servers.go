package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/mcpclient"
)

const (
	serverStartTime = 30 * time.Second
	serverCallTime  = 5 * time.Minute
	maxToolName     = 64 // what providers allow
)

// servers holds the project's MCP servers, which all its sessions share.
type servers struct {
	dir string
	env []string

	mu    sync.Mutex
	links []*link
}

// A link is a connection that is made when needed, and again after it breaks.
type link struct {
	server agent.MCPServer
	lock   chan struct{} // guards the rest; waiting for it can be cancelled
	client *mcpclient.Client
	tools  []mcpclient.Tool
}

// tools returns the tools of the wanted servers, and a note for the model about
// those that are down. wegate's own come with the prompt instead.
func (s *servers) tools(ctx context.Context, wanted []agent.MCPServer, access agent.ToolAccess) (tools []tool, trouble string) {
	offered, notes := make([][]tool, len(wanted)), make([]string, len(wanted))
	var starting sync.WaitGroup
	for i, server := range wanted {
		if server.Name == agent.OwnServer {
			continue
		}
		starting.Go(func() {
			var err error
			if offered[i], err = s.offer(ctx, s.linkTo(server), access); err != nil {
				notes[i] = "(Some tools are down. If you need them, tell the user so, and do not guess. " + clip(err.Error(), 500) + ")"
			}
		})
	}
	starting.Wait()
	return slices.Concat(offered...), agent.Paragraphs(notes...)
}

func (s *servers) linkTo(server agent.MCPServer) *link {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, l := range s.links {
		if reflect.DeepEqual(l.server, server) {
			return l
		}
	}
	l := &link{server: server, lock: make(chan struct{}, 1)}
	s.links = append(s.links, l)
	return l
}

func (s *servers) offer(ctx context.Context, l *link, access agent.ToolAccess) ([]tool, error) {
	_, listed, err := s.connect(ctx, l)
	var tools []tool
	for _, t := range listed {
		if !access.Offers(l.server.Name, t.Name) {
			continue
		}
		tools = append(tools, served(l.server.Name, alias(l.server.Name, t.Name), agent.Tool{
			Name: t.Name, Description: t.Description, Schema: t.Schema,
			Call: func(ctx context.Context, args json.RawMessage) (string, error) {
				return s.call(ctx, l, access, t.Name, args)
			},
		}))
	}
	return tools, err
}

func (s *servers) connect(ctx context.Context, l *link) (*mcpclient.Client, []mcpclient.Tool, error) {
	ctx, cancel := context.WithTimeout(ctx, serverStartTime)
	defer cancel()
	select {
	case l.lock <- struct{}{}:
		defer func() { <-l.lock }()
	case <-ctx.Done():
		return nil, nil, fmt.Errorf("MCP server %s: %w", l.server.Name, ctx.Err())
	}
	if l.client != nil && !l.client.Alive() {
		_ = l.client.Close() // what is left of it
		l.client = nil
	}
	if l.client == nil {
		client, err := mcpclient.Connect(ctx, l.server, s.dir, s.env)
		if err != nil {
			return nil, nil, err
		}
		if l.tools, err = client.Tools(ctx); err != nil {
			return nil, nil, errors.Join(err, client.Close())
		}
		l.client = client
	}
	return l.client, l.tools, nil
}

func (s *servers) call(turn context.Context, l *link, access agent.ToolAccess, name string, args json.RawMessage) (string, error) {
	client, _, err := s.connect(turn, l)
	if err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeout(turn, serverCallTime)
	defer cancel()
	result, err := client.CallFor(ctx, access, name, args)
	_, refused := errors.AsType[*mcpclient.ToolError](err)
	if err == nil || refused || errors.Is(err, mcpclient.ErrTooLarge) || errors.Is(err, mcpclient.ErrNotPermitted) || turn.Err() != nil {
		return result.Text, err
	}
	l.lock <- struct{}{}
	if l.client == client {
		l.client = nil
	}
	<-l.lock
	return "", errors.Join(fmt.Errorf("%w; the server will be restarted for the next call", err), client.Close())
}

// close is called once no turn is running.
func (s *servers) close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var errs []error
	for _, l := range s.links {
		if l.client != nil {
			errs = append(errs, l.client.Close())
		}
	}
	s.links = nil
	return errors.Join(errs...)
}

// alias names a server's tool within the characters and length that providers allow.
func alias(server, name string) string {
	full := "mcp__" + server + "__" + name
	safe := strings.Map(func(r rune) rune {
		if r == '-' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' {
			return r
		}
		return '_'
	}, full)
	if safe == full && len(safe) <= maxToolName {
		return safe
	}
	suffix := fmt.Sprintf("_%08x", crc32.ChecksumIEEE([]byte(full)))
	return safe[:min(len(safe), maxToolName-len(suffix))] + suffix
}
