package mcpclient_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"wegate/internal/agent"
)

func TestHTTPWithSSE(t *testing.T) {
	handler := mcp.NewSSEHandler(func(*http.Request) *mcp.Server { return stock() }, nil)
	for _, refusal := range []int{http.StatusMethodNotAllowed, http.StatusNotFound, http.StatusBadRequest} {
		web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			switch {
			case r.Header.Get("X-Token") != secret:
				w.WriteHeader(http.StatusUnauthorized)
			case r.Method == http.MethodPost && r.URL.RawQuery == "":
				w.WriteHeader(refusal)
			default:
				handler.ServeHTTP(w, r)
			}
		}))
		t.Cleanup(web.Close)
		c, err := connect(t.Context(), t, agent.MCPServer{Name: "prices", URL: web.URL + "/sse", Headers: map[string]string{"X-Token": secret}})
		if err != nil {
			t.Fatalf("after a %d: %v", refusal, err)
		}
		if r, err := c.Call(t.Context(), "echo", json.RawMessage(`{"代码":1}`)); err != nil || r.Text != `{"代码":1}` || !c.Alive() {
			t.Errorf("echo: %v, %v", r, err)
		}
		web.CloseClientConnections()
		c.Wait()
		if c.Alive() {
			t.Error("a client whose stream was dropped counts as alive")
		}
	}
}

func TestAnAddressThatIsNoServer(t *testing.T) {
	web := httptest.NewServer(http.NotFoundHandler())
	defer web.Close()
	_, err := connect(t.Context(), t, agent.MCPServer{Name: "prices", URL: web.URL + "/sse?k=" + secret})
	if err == nil || !strings.Contains(err.Error(), "as an SSE server: failed to connect: Not Found") || strings.Contains(err.Error(), secret) {
		t.Errorf("the error is %v", err)
	}
}
