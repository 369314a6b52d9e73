package console

import (
	"image/png"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"wegate/ilink/ilinktest"
	"wegate/internal/store"
)

func TestLoginWithDigitsAndNoGateway(t *testing.T) {
	w := newWorld(t)
	w.post("/login", url.Values{"name": {"no spaces"}}).is(http.StatusOK).says("a few letters", "such as no-spaces", "Show a QR code")
	w.post("/login", url.Values{"code": {"42"}}).says("Show a QR code") // none is wanted

	w.post("/login", url.Values{"name": {"mei"}})
	w.await("/login", "Scan the QR code")
	w.post("/login", url.Values{"name": {"again"}}) // one is under way
	if _, err := png.Decode(strings.NewReader(w.get("/login/qr.png").is(http.StatusOK).html)); err != nil {
		t.Errorf("the QR code is no picture: %v", err)
	}
	phone := w.wechat.Phone("mei@im.wechat")
	phone.Scan(ilinktest.Scan{Code: "42"})
	w.await("/login", "Enter the digits")
	w.post("/login", url.Values{"code": {"41"}})
	w.await("/login", "Those digits were wrong")
	w.post("/login", url.Values{"code": {"４２"}})
	w.await("/login", "@mei owner")
	w.await("/login", "Linked as @mei, the owner").lacks(phone.Account().Token)
	w.get("/login/qr.png").is(http.StatusNotFound)

	st, err := store.OpenReadOnly(w.home.Store())
	w.must(err)
	defer st.Close()
	if accounts, err := st.Accounts(); err != nil || len(accounts) != 1 || accounts[0].Token != phone.Account().Token {
		t.Errorf("the store has %+v, %v", accounts, err)
	}

	phone.Scan(ilinktest.Scan{})
	w.post("/login", nil)
	w.await("/login", "already linked")
	w.wechat.Phone("li@im.wechat").Scan(ilinktest.Scan{})
	w.await("/login", "Show a QR code")
	w.post("/login", url.Values{"name": {"li"}})
	w.await("/login", `conversations = ["wechat:@li"]`)
}

func TestALoginThatEndsEarly(t *testing.T) {
	w := newWorld(t)
	w.post("/login", nil)
	w.await("/login", "Scan the QR code")
	w.post("/login", url.Values{"cancel": {"yes"}})
	w.await("/login", "Show a QR code").lacks("notice", "qr.png")

	w.wechat.Phone("mei@im.wechat").Scan(ilinktest.Scan{Statuses: []string{"expired", "expired", "expired"}})
	w.post("/login", nil)
	w.await("/login", "kept expiring").says("Show a QR code")
}

// The check for leaked goroutines fails if the login outlives the console.
func TestTheConsoleEndsDuringALogin(t *testing.T) {
	w := newWorld(t)
	w.post("/login", nil)
	w.await("/login", "Scan the QR code")
}
