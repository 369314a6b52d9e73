package config

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"

	"wegate/internal/agent"
	"wegate/internal/util/redact"
)

// secretName reports whether the name of a variable, header or key suggests a secret.
func secretName(name string) bool {
	name = strings.ToLower(name)
	return slices.ContainsFunc([]string{"key", "token", "secret", "pass", "credential", "cookie", "authoriz", "webhook"},
		func(word string) bool { return strings.Contains(name, word) })
}

// lookup returns a variable. The environment wins over .env.
func (l *loader) lookup(name string) string {
	return cmp.Or(l.env.Get(name), l.vars[name].value)
}

// secret reads one of wegate's own secrets. The variables that it is made of
// are kept from agents.
func (v value) secret() string {
	s := strings.TrimSpace(v.text())
	v.l.addSecret(s)
	v.eachVar(func(name string) {
		v.l.hidden[varKey(name)] = true
		v.l.addSecret(v.l.lookup(name))
	})
	return s
}

func (v value) eachVar(f func(name string)) {
	written, _ := v.data.(string)
	_, _ = expandVars(written, func(name string) string { // text has reported any error
		f(name)
		return "-"
	})
}

func (l *loader) addSecret(s string) {
	s = strings.TrimSpace(strings.TrimPrefix(s, "Bearer "))
	if redact.IsSecret(s) {
		l.secrets[s] = true
	}
}

// addURLSecrets notes the password and the keys that an address carries.
func (l *loader) addURLSecrets(u *url.URL) {
	password, _ := u.User.Password()
	l.addSecret(password)
	for name, values := range u.Query() {
		if secretName(name) {
			l.addSecret(values[0])
		}
	}
}

// dotenvSecrets notes the values in .env that look secret. A folder or a flag
// that is kept there must not vanish from answers.
func (l *loader) dotenvSecrets() {
	for name, v := range l.vars {
		opaque := len(v.value) >= 20 && !strings.ContainsAny(v.value, `/\ .`) && !l.used[name]
		if secretName(name) || opaque {
			l.addSecret(v.value)
		} else if u, err := url.Parse(v.value); err == nil {
			l.addURLSecrets(u)
		}
	}
}

func (l *loader) secretList() []string {
	return slices.SortedFunc(maps.Keys(l.secrets), func(a, b string) int {
		return cmp.Or(len(b)-len(a), strings.Compare(a, b))
	})
}

// childEnv is the process's environment without wegate's own variables, and with
// the proxy settings of .env.
func (l *loader) childEnv() []string {
	for name := range l.vars {
		// No program runs without these, and what it gets is the process's value.
		if name != "PATH" && name != "HOME" && !isProxyVar(name) {
			l.hidden[varKey(name)] = true
		}
	}
	l.hidden[agent.SenderVariable] = true // whoever started wegate is not the sender
	env := slices.DeleteFunc(slices.Clone(l.env.Vars), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return l.hidden[varKey(name)]
	})
	return withVars(env, l.childProxyVars())
}
