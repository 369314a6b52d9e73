package i18n_test

import (
	"testing"
	"time"

	"wegate/internal/util/i18n"
)

func TestDuration(t *testing.T) {
	for d, want := range map[time.Duration]string{
		0: "0 seconds", 1200 * time.Millisecond: "1 second", 2 * time.Second: "2 seconds", time.Minute: "60 seconds", 2 * time.Minute: "2 minutes",
	} {
		if got := i18n.English.Duration(d); got != want {
			t.Errorf("%v is %q, want %q", d, got, want)
		}
	}
}
