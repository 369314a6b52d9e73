package bench

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"testing"

	"wegate/internal/testkit/rig"
)

// BenchmarkLargeAnswer has the built binary stream one answer of many calls or
// chunks over the API. It reports the gateway's processor time, its peak resident
// memory, and the most private memory that it had at the end of an answer.
func BenchmarkLargeAnswer(b *testing.B) {
	for _, c := range []struct{ name, directive string }{
		{"calls=400", "{calls=400}"},
		{"calls=2000", "{calls=2000}"},
		{"chunks=10000", "{long=10000}"},
		{"chunks=50000", "{long=50000}"},
	} {
		b.Run(c.name, func(b *testing.B) {
			r := rig.New(b)
			listen := rig.FreeAddress(b)
			r.Write("notes/", "")
			r.Configure(fmt.Sprintf(`[projects.notes]
dir = "~/notes"
agent = "scripted"
conversations = ["api:bench"]
[api]
listen = %q
clients = { bench = %q }
`, listen, apiKey))
			r.Start()
			pid := r.Status().PID
			stream(b, listen, "start the agent")
			before := processorMS(b, pid)
			var used memory
			for b.Loop() {
				stream(b, listen, c.directive)
				used.sample(pid)
			}
			b.ReportMetric((processorMS(b, pid)-before)/float64(b.N), "cpu-ms/op")
			used.report(b)
		})
	}
}

const apiKey = "a-key-that-is-long-enough" //nolint:gosec // of a gateway that the benchmark starts

func stream(b *testing.B, listen, text string) {
	body := fmt.Sprintf(`{"stream":true,"messages":[{"role":"user","content":%q}]}`, text)
	req, err := http.NewRequestWithContext(b.Context(), http.MethodPost, "http://"+listen+"/v1/chat/completions", strings.NewReader(body))
	check(b, err)
	req.Header.Set("Authorization", "Bearer "+apiKey)
	req.Header.Set("Content-Type", "application/json")
	resp, err := http.DefaultClient.Do(req)
	check(b, err)
	defer resp.Body.Close()
	answer, err := io.ReadAll(resp.Body)
	check(b, err)
	if !strings.Contains(string(answer), "[DONE]") {
		b.Fatalf("the answer is %.200s", answer)
	}
}

// processorMS returns the user and system time of a process, which Linux counts in ticks of 10 ms.
func processorMS(b *testing.B, pid int) float64 {
	stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	check(b, err)
	total := 0.0
	for _, field := range strings.Fields(string(stat))[13:15] {
		ticks, err := strconv.ParseFloat(field, 64)
		check(b, err)
		total += 10 * ticks
	}
	return total
}
