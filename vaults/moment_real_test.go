//go:build real

package vaults

import (
	"bytes"
	"encoding/json"
	"os/exec"
	"strings"
	"testing"
	"time"

	"wegate/internal/testkit/realtest"
)

func TestRealMoment(t *testing.T) {
	type query struct{ Locale, At, Layout string }
	var queries []query
	var ours []string
	ask := func(l *locale, at time.Time, layout, answer string) {
		queries = append(queries, query{l.name, at.Format(time.RFC3339Nano), layout})
		ours = append(ours, answer)
	}
	layouts := []string{
		strings.Join(longTokens[:], " "), "Y y Q M D d E e w W H h k m s S A a Z X x L l g G",
		"YYYYMMDDHHmmss", "YYYY年M月D日 [第]w[周]", "YYY MMMMM DDDDD", `[a[b]] [c]d] \D\YYYY [] [x`, "Journal/Daily Log",
	}
	for i, l := range allLocales {
		for _, c := range momentValues {
			ask(l, c.at, c.layout, c.want[i])
		}
		// A step of a little under a day meets every date and hour in eight years.
		for at := newYear.AddDate(-4, 0, 0); at.Year() < 2031; at = at.Add(23*time.Hour + 7*time.Minute + 1234*time.Millisecond) {
			for _, layout := range layouts {
				ask(l, at, layout, l.format(at, layout))
			}
		}
	}

	input, err := json.Marshal(queries)
	must(t, err)
	cmd := exec.CommandContext(t.Context(), realtest.Node(t), "-e", `
		const moment = require(process.argv[1]);
		const queries = JSON.parse(require("fs").readFileSync(0, "utf8"));
		console.log(JSON.stringify(queries.map(q => moment.parseZone(q.At).locale(q.Locale).format(q.Layout))));`,
		realtest.Path(t, "node_modules", "moment"))
	cmd.Env, cmd.Stdin, cmd.Stderr = realtest.Env(t, t.TempDir()), bytes.NewReader(input), t.Output()
	output, err := cmd.Output()
	must(t, err)
	var theirs []string
	must(t, json.Unmarshal(output, &theirs))
	if len(theirs) != len(ours) {
		t.Fatalf("moment.js gave %d of %d values", len(theirs), len(ours))
	}
	for i, q := range queries {
		if ours[i] != theirs[i] {
			t.Fatalf("%+v:\n     ours %q\nmoment.js %q", q, ours[i], theirs[i])
		}
	}
	t.Logf("%d values agree", len(ours))
}
