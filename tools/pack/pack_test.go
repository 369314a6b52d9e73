package main

import (
	"archive/zip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"wegate/internal/testkit/portable"
)

func TestDebVersion(t *testing.T) {
	for described, want := range map[string]string{
		"v1.2.3": "1.2.3", "v1.2.3-rc1": "1.2.3~rc1", "v1.2.3-4-gabc-dirty": "1.2.3+4.gabc.dirty", "1.2-dirty": "1.2+dirty",
		"16ea7bd": "0.0.0+16ea7bd", "dev": "0.0.0+dev",
	} {
		if got := debVersion(described); got != want {
			t.Errorf("%s became %s, want %s", described, got, want)
		}
	}
}

func TestPack(t *testing.T) {
	r := release{version: "v1.0.0", source: filepath.Join("..", ".."), stage: t.TempDir(), out: t.TempDir(), made: time.Unix(1e9, 0)}
	self, err := os.ReadFile(portable.Self(t)) // any Go binary will do
	for _, name := range []string{"windows/arm64/wegate", "linux/arm64/wegate", "completions/bash", "completions/zsh", "completions/fish", "completions/powershell"} {
		path := filepath.Join(r.stage, name)
		if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700)); strings.HasSuffix(name, "wegate") {
			err = errors.Join(err, os.WriteFile(path, self, 0o700))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(name), 0o600))
		}
	}
	if err := errors.Join(err, r.pack([]string{"windows/arm64", "linux/arm64"})); err != nil {
		t.Fatal(err)
	}

	var want string
	for _, name := range []string{"wegate_1.0.0_windows_arm64.zip", "wegate_1.0.0_arm64.deb", "wegate_1.0.0_linux_arm64.tar.gz"} {
		data, _ := os.ReadFile(filepath.Join(r.out, name))
		want += fmt.Sprintf("%x  %s\n", sha256.Sum256(data), name)
	}
	if sums, _ := os.ReadFile(filepath.Join(r.out, "SHA256SUMS")); string(sums) != want {
		t.Errorf("the checksums are\n%swant\n%s", sums, want)
	}
	archive, err := zip.OpenReader(filepath.Join(r.out, "wegate_1.0.0_windows_arm64.zip"))
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	for _, name := range []string{"wegate.exe", "LICENSE", "completions/wegate.ps1", "docs/operating.md", "configs/recap/schemas/prices.json"} {
		if data, err := fs.ReadFile(archive, "wegate_1.0.0_windows_arm64/"+name); len(data) == 0 {
			t.Errorf("%s is empty (%v)", name, err)
		}
	}
}
