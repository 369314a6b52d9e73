package sandbox

import (
	"encoding/json"
	"fmt"
	"os"
	"syscall"
)

// launcherName is the name under which this program confines itself and then
// becomes another. Landlock restricts only the process that asks for it.
const launcherName = "wegate-sandbox"

// exitCannotRun is the shell's status for a program that cannot be executed.
const exitCannotRun = 126

// Confine returns the command that runs c under the policy.
func (p *Policy) Confine(c Command) (Command, error) {
	if err := Available(); err != nil {
		return Command{}, err
	}
	rules, err := json.Marshal(p.rules)
	args := append([]string{launcherName, string(rules), c.Path}, c.Args...)
	return Command{Path: "/proc/self/exe", Args: args, Env: c.Env}, err
}

// The launcher runs before main, so that every program that can call Confine has one.
func init() {
	if len(os.Args) < 4 || os.Args[0] != launcherName {
		return
	}
	err := launch(os.Args[1], os.Args[2], os.Args[3:])
	fmt.Fprintf(os.Stderr, "start %s in the sandbox: %v\n", os.Args[2], err)
	os.Exit(exitCannotRun)
}

// launch returns only if it fails.
func launch(policy, path string, args []string) error {
	var rules []Rule
	if err := json.Unmarshal([]byte(policy), &rules); err != nil {
		return err
	}
	if err := markConfined(); err != nil {
		return err
	}
	if err := restrict(rules); err != nil {
		return err
	}
	return syscall.Exec(path, args, os.Environ())
}
