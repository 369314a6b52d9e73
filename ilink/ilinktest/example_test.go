package ilinktest_test

import (
	"context"
	"fmt"

	"wegate/ilink"
	"wegate/ilink/ilinktest"
)

// A send whose response is lost is retried, and the user sees it once.
func Example() {
	server := ilinktest.NewServer()
	defer server.Close()
	phone := server.Link("mei@im.wechat")
	phone.Say("在吗")

	server.Inject(ilinktest.SendMessage, ilinktest.LoseResponse, 1)
	client := &ilink.Client{BaseURL: server.URL, Token: phone.Account().Token}
	for range 2 {
		_, err := client.Send(context.Background(), ilink.Outgoing{To: phone.UserID, ClientID: "answer-1", Text: "在"})
		fmt.Println(err)
	}
	fmt.Println(phone.Texts())
	// Output:
	// ilink sendmessage: HTTP 502
	// <nil>
	// [在]
}
