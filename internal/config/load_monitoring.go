package config

import "net"

func (l *loader) alerts(t *table) {
	to := t.get("to")
	if !to.isSet() {
		l.c.AlertsTo = []Target{{Kind: ToOwner}}
	}
	for _, item := range to.items() {
		l.c.AlertsTo = append(l.c.AlertsTo, item.target())
	}
	t.done()
}

func (l *loader) metrics(t *table) {
	listen := t.get("listen")
	l.c.MetricsListen = listen.listen()
	if _, port, _ := net.SplitHostPort(l.c.MetricsListen); listen.isSet() && port != "0" && l.c.MetricsListen == l.c.API.Listen {
		listen.reject(sayPortOfAPI)
	}
	t.done()
}
