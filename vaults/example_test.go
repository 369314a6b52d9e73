package vaults_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing/fstest"
	"time"

	"wegate/vaults"
)

func Example() {
	dir, err := os.MkdirTemp("", "vault")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	err = os.CopyFS(dir, fstest.MapFS{
		".obsidian/daily-notes.json": {Data: []byte(`{"folder": "日记", "format": "YYYY-MM-DD ddd"}`)},
		"日记/2026-06-02 周二.md":        {},
	})
	if err != nil {
		panic(err)
	}

	note, err := vaults.Open(dir).Append(time.Date(2026, 6, 3, 9, 0, 0, 0, time.UTC), "买牛奶", nil)
	fmt.Println(filepath.Base(note), err)
	// Output: 2026-06-03 周三.md <nil>
}
