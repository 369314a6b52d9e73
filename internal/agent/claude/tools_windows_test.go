package claude

import (
	"slices"
	"testing"
)

func TestAPathWithoutItsDriveIsNotTakenForOneInTheProject(t *testing.T) {
	for path, want := range map[string]string{
		"/Users/mei/.ssh/id": `C:\Users\mei\.ssh\id`,
		`\secret`:            `C:\secret`,
		"D:secret":           `D:\secret`,
		`~\secret`:           `C:\~\secret`,
		"日记/a.md":            `C:\notes\日记\a.md`,
	} {
		if got := absolute(path, `C:\notes`); !slices.Equal(got, []string{want}) {
			t.Errorf("%s: got %q", path, got)
		}
	}
	if got := globRoot("/Users/*", `C:\notes`); !slices.Equal(got, []string{`C:\Users`}) {
		t.Errorf("a search runs in %q", got)
	}
}
