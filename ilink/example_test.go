package ilink_test

import (
	"context"
	"fmt"
	"log"

	"wegate/ilink"
	"wegate/ilink/ilinktest"
)

// A bot logs in, and echoes one batch of messages.
func Example() {
	server := ilinktest.NewServer()
	defer server.Close()
	phone := server.Phone("mei@im.wechat")
	ctx := context.Background()

	guest := &ilink.Client{BaseURL: server.URL}
	qr, err := guest.NewQR(ctx, nil)
	if err != nil {
		log.Fatal(err)
	}
	phone.Scan(ilinktest.Scan{}) // a real user scans qr.Link
	status, account, err := guest.PollQR(ctx, qr, "")
	if err != nil {
		log.Fatal(err)
	}

	phone.Say("你好")
	client := &ilink.Client{BaseURL: account.BaseURL, Token: account.Token}
	updates, err := client.Poll(ctx, "")
	if err != nil {
		log.Fatal(err)
	}
	for _, m := range updates.Messages {
		echo := ilink.Outgoing{To: m.From, ClientID: "echo-" + m.ID, ContextToken: m.ContextToken, Text: m.Items[0].Text}
		if _, err := client.Send(ctx, echo); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(status, phone.Texts())
	// Output: confirmed [你好]
}
