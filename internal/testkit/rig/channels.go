package rig

import (
	"fmt"
	"net"
	"testing"

	"wegate/wecom/wecomtest"
)

// FreeAddress returns a loopback address on which nothing listens.
func FreeAddress(t testing.TB) string {
	t.Helper()
	l, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer l.Close()
	return l.Addr().String()
}

// Robot returns the config table of a simulated WeCom robot.
func Robot(name string, r *wecomtest.Robot) string {
	return fmt.Sprintf("\n[wecom.robots.%s]\nbot_id = %q\nsecret = %q\nurl = %q\n", name, r.BotID, r.Secret, r.URL)
}

// App returns the config table of a simulated WeCom app.
func App(name string, s *wecomtest.Server, a *wecomtest.App, listen string) string {
	return fmt.Sprintf("\n[wecom.apps.%s]\ncorp_id = %q\nagent_id = %d\nsecret = %q\ntoken = %q\naes_key = %q\nlisten = %q\nbase_url = %q\n",
		name, a.CorpID, a.AgentID, a.Secret, a.Token, a.AESKey, listen, s.URL)
}

// KF returns the config table of a simulated customer-service account, and aims
// its callbacks at listen.
func KF(name string, s *wecomtest.Server, k *wecomtest.KF, listen string) string {
	a := k.App
	a.SetCallbackURL("http://" + listen + "/wecom/" + name)
	return fmt.Sprintf("\n[wecom.kf.%s]\ncorp_id = %q\nopen_kfid = %q\nsecret = %q\ntoken = %q\naes_key = %q\nlisten = %q\nbase_url = %q\n",
		name, a.CorpID, k.OpenKFID, a.Secret, a.Token, a.AESKey, listen, s.URL)
}
