package chat

import (
	"runtime"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"wegate/internal/gateway/intake"
	"wegate/internal/testkit/rig"
)

// withoutLandlock has the kernel answer as one before 5.13 does, to the programs
// that this goroutine starts. The filter is the thread's, and ends with the test.
func withoutLandlock(t *testing.T) {
	t.Helper()
	runtime.LockOSThread()
	filter := []unix.SockFilter{
		{Code: unix.BPF_LD | unix.BPF_W | unix.BPF_ABS}, // the number of the system call
		{Code: unix.BPF_JMP | unix.BPF_JEQ | unix.BPF_K, K: unix.SYS_LANDLOCK_CREATE_RULESET, Jf: 1},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ERRNO | uint32(unix.ENOSYS)},
		{Code: unix.BPF_RET | unix.BPF_K, K: unix.SECCOMP_RET_ALLOW},
	}
	program := unix.SockFprog{Len: uint16(len(filter)), Filter: &filter[0]} //nolint:gosec // the filter has a few lines
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		t.Fatal(err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(&program))); errno != 0 { //nolint:gosec // prctl takes the filter by its address
		t.Fatal(errno)
	}
}

func TestASystemThatCannotConfine(t *testing.T) {
	t.Parallel()
	withoutLandlock(t)
	r := rig.New(t)
	r.Write("shop/", "")
	r.Write("notes/", "")
	r.Configure(`language = "en"
default_project = "notes"
[projects.notes]
dir = "~/notes"
agent = "scripted"
sandbox = "all"
[projects.shop]
dir = "~/shop"
conversations = ["wechat:@guest"]
allow_commands = ["echo *"]
` + runCommands(t))
	owner := r.Login(rig.Owner)
	guest := r.Login("guest@im.wechat", "--name", "guest")
	r.Start()

	rig.Contains(t, r.Ask(owner, "hello").Text, "nothing was run", "Linux 5.13", "/retry")
	if prompts := r.Prompts(); len(prompts) > 0 {
		t.Errorf("the agent was given %v", prompts)
	}
	rig.Contains(t, r.Ask(guest, "RUN echo ANSWERED").Text, "ANSWERED")

	const reach = "lets a guest reach every file of yours"
	rig.Contains(t, r.Log(), "no turn will run", reach)
	rig.Contains(t, r.Run("explain", "--from", "wechat:@guest", "hello"), reach)
	var e intake.Explanation
	r.JSON(&e, "explain", "--from", "wechat:@guest", "hello")
	if e.Sandbox.Confined {
		t.Error("explain says that the guest is confined")
	}
	report, _, code := r.Try("doctor")
	rig.Contains(t, report, reach, `remove sandbox = "all"`)
	if code == 0 {
		t.Error("doctor found no fault")
	}
}
