package proc

import "testing"

func TestOnlyWindowsNeedsAScriptsInterpreter(t *testing.T) {
	for _, c := range []struct {
		system, path string
		refused      bool
	}{
		{"windows", "./fetch.PS1", true},
		{"windows", "./fetch.py", true},
		{"windows", "./fetch.cmd", false},
		{"windows", "python.exe", false},
		{"linux", "./fetch.py", false},
	} {
		if err := checkScript(c.system, c.path); (err != nil) != c.refused {
			t.Errorf("%s on %s: %v", c.path, c.system, err)
		}
	}
}
