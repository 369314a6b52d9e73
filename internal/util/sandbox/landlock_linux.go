package sandbox

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/landlock-lsm/go-landlock/landlock"
	ll "github.com/landlock-lsm/go-landlock/landlock/syscall"

	"wegate/internal/util/i18n"
)

// The versions of Landlock that first controlled each thing.
const (
	abiRefer    = 2
	abiTruncate = 3
	abiSignals  = 6
	abiSockets  = 9
)

var abiVersion = sync.OnceValues(ll.LandlockGetABIVersion)

// Available returns nil if programs can be confined, else an error that wraps
// ErrUnavailable.
func Available() error {
	if _, err := abiVersion(); err != nil {
		return i18n.Errorf(sayNoLandlock, ErrUnavailable, err)
	}
	return nil
}

// Gaps lists what a confined program can still do here, though its policy says not.
func Gaps() []i18n.Text {
	version, _ := abiVersion()
	return gaps(version)
}

func gaps(version int) (list []i18n.Text) {
	if version < abiTruncate {
		list = append(list, sayCanEmpty.With())
	}
	if version < abiSignals {
		list = append(list, sayCanSignal.With())
	}
	if version < abiSockets {
		list = append(list, sayCanConnect.With())
	}
	return list
}

// restrict confines this process for good.
func restrict(rules []Rule) error {
	version, err := abiVersion()
	if err != nil {
		return err // with BestEffort the library would restrict nothing, and succeed
	}
	set := ruleset{refer: version >= abiRefer}
	for _, r := range rules {
		if info, err := os.Lstat(r.Path); err == nil && r.Access != Closed {
			set.addNamed(r, info.Mode(), rules)
		}
	}
	config := landlock.Config{HandledAccessFS: landlock.V11.HandledAccessFS, Scoped: landlock.V11.Scoped}
	return config.BestEffort().Restrict(set.rules...)
}

// ruleset turns a policy into Landlock's rules, which can only allow. A folder
// with a stricter rule inside is therefore opened entry by entry, and nothing
// can be created directly in it, unless those rules are all for sockets.
type ruleset struct {
	refer bool // files may be moved between folders
	rules []landlock.Rule
}

// addNamed adds a path that the policy names.
func (s *ruleset) addNamed(r Rule, mode fs.FileMode, all []Rule) {
	switch {
	case mode&fs.ModeSocket != 0:
		s.allow(Rule{r.Path, Write}, mode)
	case mode.IsDir() && r.Path != "/":
		// This lists closed folders inside it too, but without it the folder itself is of no use.
		s.rules = append(s.rules, landlock.PathAccess(ll.AccessFSReadDir, r.Path).IgnoreIfMissing())
		fallthrough
	default:
		s.add(r, mode, all)
	}
}

func (s *ruleset) add(r Rule, mode fs.FileMode, all []Rule) {
	inner := r.inside(all)
	least := r.Access
	for _, other := range inner {
		least = min(least, other.Access)
	}
	s.allow(Rule{r.Path, least}, mode)
	if least == r.Access {
		return
	}
	if !hidesNames(inner) {
		s.rules = append(s.rules, landlock.PathAccess(ll.AccessFSReadDir, r.Path).IgnoreIfMissing())
	}
	if r.Access == Write && restrictOnlySockets(inner) {
		// All but connecting, so that ssh-agent's socket does not keep a script from /tmp.
		s.rules = append(s.rules, landlock.RWDirs(r.Path).IgnoreIfMissing())
	}
	entries, _ := os.ReadDir(r.Path) // what cannot be listed stays closed
	for _, entry := range entries {
		path := filepath.Join(r.Path, entry.Name())
		hasOwnRule := slices.ContainsFunc(inner, func(other Rule) bool { return other.Path == path })
		if !hasOwnRule && entry.Type()&fs.ModeSymlink == 0 {
			s.add(Rule{path, r.Access}, entry.Type(), inner)
		}
	}
}

// inside returns the rules for paths below r's.
func (r Rule) inside(all []Rule) (inner []Rule) {
	for _, other := range all {
		if other.Path != r.Path && r.holds(other.Path) {
			inner = append(inner, other)
		}
	}
	return inner
}

// Lists reports whether a program can list an open folder, named without symlinks.
// The right to list holds for every folder below, so one with a closed folder
// inside has it only if the policy names it, or a folder above it.
func (p *Policy) Lists(folder string) bool {
	named := slices.ContainsFunc(p.rules, func(r Rule) bool { return r.Access != Closed && r.Path != "/" && r.holds(folder) })
	return named || !hidesNames(Rule{Path: folder}.inside(p.rules))
}

// CreatesIn reports whether a program can add files to a writable folder, named
// without symlinks, and remove them from it.
func (p *Policy) CreatesIn(folder string) bool {
	return restrictOnlySockets(Rule{Path: folder}.inside(p.rules))
}

// hidesNames reports whether a rule closes a folder that exists.
func hidesNames(rules []Rule) bool {
	return slices.ContainsFunc(rules, func(r Rule) bool {
		info, err := os.Lstat(r.Path)
		return r.Access == Closed && err == nil && info.IsDir()
	})
}

// restrictOnlySockets reports whether every rule that gives less than Write names a socket.
func restrictOnlySockets(rules []Rule) bool {
	return !slices.ContainsFunc(rules, func(r Rule) bool { return r.Access < Write && !isSocket(r.Path) })
}

func isSocket(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode()&fs.ModeSocket != 0
}

func (s *ruleset) allow(r Rule, mode fs.FileMode) {
	var rule landlock.FSRule
	switch {
	case r.Access == Closed:
		return
	case r.Access == Read && mode.IsDir():
		rule = landlock.RODirs(r.Path)
	case r.Access == Read:
		rule = landlock.ROFiles(r.Path)
	case !mode.IsDir():
		rule = landlock.RWFiles(r.Path).WithIoctlDev().WithResolveUnix()
	case s.refer:
		rule = landlock.RWDirs(r.Path).WithIoctlDev().WithResolveUnix().WithRefer()
	default:
		rule = landlock.RWDirs(r.Path)
	}
	s.rules = append(s.rules, rule.IgnoreIfMissing())
}

var (
	sayNoLandlock = i18n.Phrase{
		ZH: "%w：没有 Landlock，或者它被关闭了（%w）；需要 Linux 5.13 或更新的版本，且内核的 lsm 列表里有 landlock",
		EN: "%w: Landlock is missing or switched off (%w); it needs Linux 5.13 or later, with landlock in the kernel's lsm list",
	}
	sayCanEmpty   = i18n.Phrase{ZH: "清空你的任何文件", EN: "empty any of your files"}
	sayCanSignal  = i18n.Phrase{ZH: "向你的其他进程发信号", EN: "signal your other processes"}
	sayCanConnect = i18n.Phrase{
		ZH: "连接其他程序的 Unix 套接字，如 D-Bus、ssh-agent 和 Docker 的",
		EN: "connect to other programs' Unix sockets, such as those of D-Bus, ssh-agent and Docker",
	}
)
