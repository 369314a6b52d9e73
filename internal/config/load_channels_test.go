package config

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const (
	kfKey   = "0123456789012345678901234567890123456789abc"
	kfTable = `
[wecom.kf.inbox]
corp_id = "ww1"
open_kfid = " wk1 "
secret = "kf-secret"
token = "kf-token"
aes_key = "` + kfKey + `"
listen = "127.0.0.1:8751"
`
)

func TestACustomerServiceAccount(t *testing.T) {
	c := load(t, `owners = ["wecom:inbox:wmMe"]`+"\n"+base+kfTable, "")
	want := KF{Name: "inbox", CorpID: "ww1", OpenKFID: "wk1", Secret: "kf-secret", Token: "kf-token", AESKey: kfKey, Listen: "127.0.0.1:8751"}
	if !slices.Equal(c.WeCom.KF, []KF{want}) || len(c.Warnings) > 0 {
		t.Errorf("got %+v, with the warnings %q", c.WeCom.KF, c.Warnings)
	}
	for _, secret := range []string{want.Secret, want.Token, want.AESKey} {
		if !slices.Contains(c.Secrets(), secret) {
			t.Errorf("%s is not among the secrets", secret)
		}
	}
}

func TestAWildcardThatAdmitsThePublicIsWarnedOf(t *testing.T) {
	for pattern, warned := range map[string]bool{
		"*": true, "wecom:*": true, "wecom:*:*": true, "wecom:in*": true,
		"wecom:inbox:*": false, "wecom:*:sales-*": false, "wechat:*": false,
	} {
		warnings := load(t, base+`conversations = ["`+pattern+`"]`+kfTable, "").Warnings
		if strings.Contains(fmt.Sprint(warnings), "anyone who has the link") != warned {
			t.Errorf("%s: got %q", pattern, warnings)
		}
	}
}
