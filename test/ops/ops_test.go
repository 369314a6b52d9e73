// Package ops tests what keeps wegate running: doctor, the service, backups,
// retention and packages.
package ops

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"wegate/internal/ops/doctor"
	"wegate/internal/testkit/rig"
)

func TestMain(m *testing.M) { rig.Main(m) }

const notes = `default_project = "notes"
[projects.notes]
dir = "~/notes"
agent = "scripted"
`

// newRig returns a machine with the project notes, and more in its config.
func newRig(t *testing.T, more string) *rig.Rig {
	t.Parallel()
	r := rig.New(t)
	r.Write("notes/", "")
	r.Configure(notes + more)
	return r
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// refused runs a command that must exit 1, and say all of wants.
func refused(t *testing.T, r *rig.Rig, args []string, wants ...string) {
	t.Helper()
	stdout, stderr, code := r.Try(args...)
	if code != 1 {
		t.Errorf("wegate %q exited with %d:\n%s%s", args, code, stdout, stderr)
	}
	rig.Contains(t, stdout+stderr, wants...)
}

// diagnosis has doctor's findings by level, a line for each.
type diagnosis map[doctor.Level]string

// diagnose runs doctor, and checks what holds for every report.
func diagnose(t *testing.T, r *rig.Rig, flags ...string) diagnosis {
	t.Helper()
	stdout, stderr, code := r.Try(append([]string{"doctor", "--json"}, flags...)...)
	var report doctor.Report
	if err := json.Unmarshal([]byte(stdout), &report); err != nil || code != min(report.Faults, 1) {
		t.Fatalf("doctor exited with %d (%v):\n%s%s", code, err, stdout, stderr)
	}
	d := diagnosis{}
	for _, f := range report.Findings {
		if (f.Remedy == "") != (f.Level == doctor.OK) {
			t.Errorf("a remedy is missing or needless: %+v", f)
		}
		d[f.Level] += f.Check + ": " + strings.ReplaceAll(f.Detail, "\n", " ") + " → " + f.Remedy + "\n"
	}
	return d
}

func (d diagnosis) wantNoFault(t *testing.T) {
	t.Helper()
	if d[doctor.Fault] != "" {
		t.Errorf("doctor found faults:\n%s", d[doctor.Fault])
	}
}

// raiseFormat makes a closed store look as if a later wegate had written it.
func raiseFormat(r *rig.Rig) (db string) {
	data := []byte(r.Read(".wegate/wegate.db"))
	data[63] = 200 // the low byte of SQLite's user_version
	r.Write(".wegate/wegate.db", string(data))
	return string(data)
}
