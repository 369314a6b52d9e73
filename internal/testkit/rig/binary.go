// Package rig runs the built wegate binary for end-to-end tests:
// in a scratch home with an empty environment, between the WeChat simulator
// and a scripted ACP agent.
package rig

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"wegate/internal/agent/agenttest"
	"wegate/internal/testkit/portable"
)

var buildDir string

// Main is the TestMain of a package that uses a Rig. It also lets the test
// binary stand in for an agent.
func Main(m *testing.M) {
	agenttest.ServeACPIfAsked()
	serveCRMIfAsked()
	code := m.Run()
	if buildDir != "" {
		_ = os.RemoveAll(buildDir)
	}
	os.Exit(code)
}

// Binary returns the wegate binary: $WEGATE_BINARY if that is set, else one
// that it builds, once, with the race detector if the test has it.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

var build = sync.OnceValues(func() (path string, err error) {
	if path := os.Getenv("WEGATE_BINARY"); path != "" {
		return filepath.Abs(path)
	}
	if buildDir, err = os.MkdirTemp("", "wegate-build"); err != nil {
		return "", err
	}
	path = filepath.Join(buildDir, "wegate"+portable.Exe)
	cmd := exec.Command("go", "build", fmt.Sprint("-race=", race), "-ldflags=-s -w", "-o", path, "wegate/cmd/wegate")
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("build wegate: %w\n%s", err, out)
	}
	return path, nil
})
