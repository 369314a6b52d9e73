package memory_test

import (
	"fmt"
	"log"
	"os"

	"wegate/context/memory"
)

func Example() {
	home, err := os.MkdirTemp("", "home")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(home)

	file := memory.Global(home)
	for _, entry := range []string{"喜欢绿茶", "不喝红茶"} {
		if _, err := file.Remember(entry); err != nil {
			log.Fatal(err)
		}
	}
	_, err = file.Forget("茶")
	fmt.Println(err)
	fmt.Println(file.Forget("红茶"))
	fmt.Println(file.List())
	// Output:
	// 2 entries have those words; give more of the one that you mean
	// 不喝红茶 <nil>
	// [喜欢绿茶] <nil>
}
