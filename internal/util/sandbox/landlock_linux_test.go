package sandbox_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"sync"
	"testing"

	"wegate/internal/util/sandbox"
)

// Given a socket, the test binary connects to it and waits for it to close.
func TestMain(m *testing.M) {
	socket := os.Getenv("TEST_SOCKET")
	if socket == "" {
		os.Exit(m.Run())
	}
	conn, err := net.Dial("unix", socket) //nolint:gosec // the test names its own socket
	if err != nil {
		os.Exit(1)
	}
	_, _ = conn.Read(make([]byte, 1))
}

func system() *sandbox.Policy {
	p := new(sandbox.Policy)
	p.Set(sandbox.Read, "/usr", "/bin", "/lib", "/lib64", "/etc")
	p.Set(sandbox.Write, "/dev/null")
	return p
}

func confined(t *testing.T, p *sandbox.Policy, args ...string) *exec.Cmd {
	t.Helper()
	c, err := p.Confine(sandbox.Command{Path: args[0], Args: args, Env: []string{"PATH=/usr/bin:/bin"}})
	if err != nil {
		t.Fatal(err)
	}
	return &exec.Cmd{Path: c.Path, Args: c.Args, Env: c.Env}
}

func wantCommands(t *testing.T, p *sandbox.Policy, dir string, commands map[string]bool) {
	t.Helper()
	for command, works := range commands {
		cmd := confined(t, p, "/bin/sh", "-c", command)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); (err == nil) != works {
			t.Errorf("%s: %v, want it to work: %v\n%s", command, err, works, out)
		}
	}
}

func TestAProgramReachesOnlyItsPaths(t *testing.T) {
	dir := folder(t, "project/note", "data/prices", "next-door/secret")
	p := system()
	p.Set(sandbox.Write, dir+"/project")
	p.Set(sandbox.Read, dir+"/data", dir+"/missing")
	wantCommands(t, p, dir+"/project", map[string]bool{
		"cat note ../data/prices && mkdir sub && echo x >new && ln new sub/new && rm -r sub": true,

		"cat ../next-door/secret":                        false,
		"ls ../next-door":                                false,
		"ln -s ../next-door/secret link && cat link":     false,
		"ln ../next-door/secret hard":                    false,
		"echo x >../next-door/new":                       false,
		"echo x >>../data/prices":                        false,
		"rm ../data/prices":                              false,
		fmt.Sprintf("cat /proc/%d/environ", os.Getpid()): false,
	})
}

func TestAClosedFolderInsideAnOpenOne(t *testing.T) {
	dir := folder(t, "note", "sub/note", "deep/other/note", "deep/home/config", "deep/home/skills/a")
	if err := os.Symlink("deep/home", dir+"/link"); err != nil {
		t.Fatal(err)
	}
	for _, open := range []string{dir, "/"} {
		p := system()
		p.Set(sandbox.Write, open)
		p.Set(sandbox.Closed, dir+"/deep/home", dir+"/.ssh")
		p.Set(sandbox.Read, dir+"/deep/home/skills")
		wantCommands(t, p, dir, map[string]bool{
			"cat note sub/note deep/other/note deep/home/skills/a": true,
			"echo x >>note && echo x >deep/other/new":              true,

			"ls":                          open == dir,
			"cat deep/home/config":        false,
			"cat link/config":             false,
			"echo x >>deep/home/config":   false,
			"echo x >>deep/home/skills/a": false,
			"mv deep moved":               false,
			"mkdir .ssh":                  false,
		})
		if p.Lists(dir) != (open == dir) || p.CreatesIn(dir) || !p.CreatesIn(dir+"/sub") {
			t.Errorf("with %s open, Lists gives %v and CreatesIn %v", open, p.Lists(dir), p.CreatesIn(dir))
		}
	}
}

func TestAFolderThatHidesNoNamesCanBeListed(t *testing.T) {
	dir := folder(t, "config/netrc", "config/git/config", "home/notes")
	p := system()
	p.Set(sandbox.Write, "/")
	p.Set(sandbox.Closed, dir+"/config/netrc", dir+"/config/missing", dir+"/home")
	p.Set(sandbox.Read, dir+"/config/git")
	wantCommands(t, p, dir, map[string]bool{"ls config config/git": true, "cat config/netrc": false, "ls home": false, "ls": false})
	if !p.Lists(dir + "/config") {
		t.Error("Lists says otherwise")
	}
}

func TestAServerTellsAConfinedClient(t *testing.T) {
	socket := folder(t) + "/s"
	listener, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	self, _ := os.Executable()
	p := system()
	p.Set(sandbox.Read, self, socket)
	for want, client := range map[bool]*exec.Cmd{true: confined(t, p, self), false: exec.Command(self)} {
		client.Env = []string{"TEST_SOCKET=" + socket}
		if err := client.Start(); err != nil {
			t.Fatal(err)
		}
		conn, err := listener.Accept()
		if err != nil {
			t.Fatal(err)
		}
		if got := sandbox.IsConfined(conn); got != want {
			t.Errorf("the client is confined: %v, want %v", got, want)
		}
		_ = conn.Close()
		_ = client.Wait()
	}

	p.Set(sandbox.Closed, socket)
	if len(sandbox.Gaps()) == 0 {
		client := confined(t, p, self)
		client.Env = []string{"TEST_SOCKET=" + socket}
		go func() {
			if conn, err := listener.Accept(); err == nil {
				_ = conn.Close()
			}
		}()
		if client.Run() == nil {
			t.Error("a closed socket was reached")
		}
	}
}

func TestAClosedSocketLeavesItsFolderWritable(t *testing.T) {
	dir := folder(t, "ssh/pid", "other/note")
	socket := dir + "/ssh/s"
	listener, err := net.Listen("unix", socket)
	if err != nil {
		t.Fatal(err)
	}
	var accepting sync.WaitGroup
	defer accepting.Wait()
	defer listener.Close()
	accepting.Go(func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			_ = conn.Close()
		}
	})
	self, _ := os.Executable()
	p := system()
	p.Set(sandbox.Read, self)
	p.Set(sandbox.Write, dir)
	connect := "TEST_SOCKET=ssh/s " + self
	wantCommands(t, p, dir, map[string]bool{connect: true})

	p.Set(sandbox.Closed, socket)
	wantCommands(t, p, dir, map[string]bool{
		"echo x >new && mkdir sub && cat new >sub/new && rm -r new sub": true,

		"ln ssh/s other/s": false,
	})
	if len(sandbox.Gaps()) == 0 {
		wantCommands(t, p, dir, map[string]bool{connect: false})
	}
}
