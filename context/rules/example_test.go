package rules_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"wegate/context/rules"
)

func Example() {
	dir, err := os.MkdirTemp("", "vault")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(dir)
	_ = os.WriteFile(filepath.Join(dir, "AGENTS.md"), []byte("Follow @style.md"), 0o644)
	_ = os.WriteFile(filepath.Join(dir, "style.md"), []byte("One note per word."), 0o644)

	files, _ := rules.Load(rules.Options{Dir: dir})
	for _, f := range files {
		fmt.Printf("%s: %s\n", filepath.Base(f.Path), f.Text)
	}
	// Output:
	// AGENTS.md: Follow @style.md
	// style.md: One note per word.
}
