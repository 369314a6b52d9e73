package sandbox

import (
	"fmt"
	"strings"
)

// seatbeltBase closes files and Unix sockets, and the services through which a
// program could have another started outside the sandbox.
const seatbeltBase = `(version 1)
(allow default)
(deny file-read* file-write*)
(allow file-read-metadata)
(allow file-read-data (literal "/"))
(allow file-read* file-write* (regex #"^/dev/ttys[0-9]+$"))
(deny network-outbound (remote unix-socket))
(allow network-outbound (remote unix-socket (path-literal "/private/var/run/mDNSResponder")))
(deny signal)
(allow signal (target same-sandbox))
(deny appleevent-send lsopen job-creation)
`

// seatbeltRules has the text for each access; %[1]s is the path. Looking a name
// up stays allowed, since programs do that for every folder above their own.
var seatbeltRules = map[Access]string{
	Closed: `(deny file-read* file-write* (subpath %[1]s))
(allow file-read-metadata (subpath %[1]s))
(deny network-outbound (remote unix-socket (subpath %[1]s)))
`,
	Read: `(allow file-read* (subpath %[1]s))
(deny file-write* (subpath %[1]s))
(allow network-outbound (remote unix-socket (path-literal %[1]s)))
`,
	Write: `(allow file-read* file-write* (subpath %[1]s))
(allow network-outbound (remote unix-socket (subpath %[1]s)))
`,
}

// SeatbeltArguments returns the policy as arguments for macOS's sandbox-exec. In
// a profile the last rule that matches wins. Paths are parameters, so no name
// can be read as part of the profile.
func (p *Policy) SeatbeltArguments() (args []string) {
	var profile strings.Builder
	profile.WriteString(seatbeltBase)
	for i, r := range p.rules {
		args = append(args, "-D", fmt.Sprintf("PATH_%d=%s", i, r.Path))
		path := fmt.Sprintf(`(param "PATH_%d")`, i)
		fmt.Fprintf(&profile, seatbeltRules[r.Access], path)
		if r.Access == Closed {
			// Renaming a folder above it would move it out from under its rule.
			fmt.Fprintf(&profile, "(deny file-write-unlink (path-ancestors %s))\n", path)
		}
	}
	return append(args, "-p", profile.String())
}
