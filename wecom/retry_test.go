package wecom_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"wegate/wecom"
	"wegate/wecom/wecomtest"
)

func TestATokenWithNoStatedLifeIsKept(t *testing.T) {
	for _, life := range []string{``, `,"expires_in":0`, `,"expires_in":-1`} {
		var fetches atomic.Int32
		web := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/gettoken") {
				fetches.Add(1)
			}
			fmt.Fprintf(w, `{"errcode":0,"access_token":"token"%s}`, life)
		}))
		app, err := wecom.NewApp(wecom.AppConfig{
			CorpID: "corp", AgentID: 1, Secret: "secret", Token: "token", AESKey: strings.Repeat("A", 43),
			BaseURL: web.URL, HTTPClient: web.Client(),
		})
		for i := 0; i < 3 && err == nil; i++ {
			err = app.Check(t.Context())
		}
		web.Close()
		if err != nil || fetches.Load() != 1 {
			t.Errorf("with %q, three calls fetched %d tokens: %v", life, fetches.Load(), err)
		}
	}
}

func TestRobotBacksOffWhenDroppedAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := wecomtest.NewInMemory()
		defer s.Close()
		sim := s.NewRobot(wecomtest.RobotOptions{})
		robot := wecom.NewRobot(wecom.RobotConfig{BotID: sim.BotID, Secret: sim.Secret, URL: sim.URL, HTTPClient: s.Client()})
		go func() { _ = robot.Run(t.Context(), func(wecom.Message) {}) }()

		for i, c := range []struct{ lasts, waits int }{{0, 1}, {0, 2}, {0, 4}, {5, 8}, {0, 16}, {0, 30}, {0, 30}, {45, 1}, {0, 2}} {
			time.Sleep(time.Duration(c.lasts) * time.Second)
			synctest.Wait()
			cutAt := time.Now()
			sim.Cut()
			if err := sim.WaitSubscribed(t.Context(), i+2); err != nil {
				t.Fatal(err)
			}
			if waited := time.Since(cutAt).Truncate(time.Second); waited != time.Duration(c.waits)*time.Second {
				t.Errorf("after drop %d it waited %v, want %d s", i+1, waited, c.waits)
			}
		}
	})
}
