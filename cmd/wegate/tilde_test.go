package main

import (
	"os"
	"path/filepath"
	"testing"

	"wegate/internal/config"
	"wegate/internal/daemon"
)

func TestATildeInAFolderTakesTheSystemsSeparator(t *testing.T) {
	o := daemon.Options{Env: config.Env{UserHome: t.TempDir()}}
	want := filepath.Join(o.Env.UserHome, "笔记")
	if err := os.Mkdir(want, 0o700); err != nil {
		t.Fatal(err)
	}
	var p config.NewProject
	if err := locate(o, &p, filepath.Join("~", "笔记")); err != nil || p.Dir != want {
		t.Errorf("got %q, %v; want %q", p.Dir, err, want)
	}
}
