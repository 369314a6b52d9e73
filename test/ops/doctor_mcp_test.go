package ops

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"wegate/internal/ops/doctor"
	"wegate/internal/testkit/rig"
)

func TestDoctorAdvisesOnEachFaultOfAnMCPServer(t *testing.T) {
	answering := func(status int) string {
		site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(status) }))
		t.Cleanup(site.Close)
		return site.URL
	}
	r := newRig(t, fmt.Sprintf(`[mcp.absent]
command = ["no-such-server"]
[mcp.crashing]
command = ["crashing"]
[mcp.locked]
url = %q
[mcp.moved]
url = %q
`, answering(http.StatusUnauthorized), answering(http.StatusNotFound)))
	r.Program("crashing", `echo "no database" >&2; exit 1`)

	printed, _, _ := r.Try("doctor", "--json")
	var report doctor.Report
	must(t, json.Unmarshal([]byte(printed), &report))
	advice := map[string]string{}
	for _, f := range report.Findings {
		advice[f.Check] += f.Advice
	}
	rig.Contains(t, advice["mcp absent"], "install that program")
	rig.Contains(t, advice["mcp crashing"], "in a terminal", "command and env in [mcp.crashing]")
	rig.Contains(t, advice["mcp locked"], "correct the key", "[mcp.locked]")
	rig.Contains(t, advice["mcp moved"], "is running", "url in [mcp.moved]")
}
