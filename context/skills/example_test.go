package skills_test

import (
	"fmt"

	"wegate/context/skills"
)

func Example() {
	found, warnings := skills.Scan(skills.Options{Dirs: []string{"testdata/skills"}})
	for _, s := range found {
		fmt.Printf("%s: %s\n", s.Name, s.Description)
	}
	fmt.Println(len(warnings), "warnings")
	// Output:
	// japanese-learning: Use when: the user says 日语学习
	// 0 warnings
}
