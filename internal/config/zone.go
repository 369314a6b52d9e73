package config

import (
	"os"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small containers have no zone files
)

func (l *loader) location(v value) *time.Location {
	name := v.text()
	if name == "" || name == "Local" {
		return machineZone(l.env)
	}
	loc, err := time.LoadLocation(name)
	if err != nil {
		v.reject(sayNotZone)
		return time.UTC
	}
	return loc
}

// machineZone is time.Local under its IANA name, which tells an agent more than
// an abbreviation does: CST is both China and Chicago.
func machineZone(env Env) *time.Location {
	if loc := zoneNamed(strings.TrimPrefix(env.Get("TZ"), ":")); loc != nil {
		return loc
	}
	link, _ := os.Readlink("/etc/localtime")
	file, _ := os.ReadFile("/etc/timezone")
	now := time.Now()
	_, offset := now.Zone()
	for _, name := range []string{link, strings.TrimSpace(string(file))} {
		// In a container either may be left over from the image.
		if loc := zoneNamed(name); loc != nil {
			if _, theirs := now.In(loc).Zone(); theirs == offset {
				return loc
			}
		}
	}
	return time.Local
}

// zoneNamed takes a zone's name or the path of its file, and may return nil.
func zoneNamed(name string) *time.Location {
	if _, rest, found := strings.Cut(name, "zoneinfo/"); found {
		name = rest
	}
	if loc, err := time.LoadLocation(name); err == nil && name != "" {
		return loc
	}
	return nil
}
