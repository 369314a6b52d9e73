package failure_test

import (
	"testing"

	"wegate/internal/agent/failure"
)

func TestInReply(t *testing.T) {
	const body = `{"error":{"message":"Insufficient Balance"}}`
	for reply, refused := range map[string]bool{
		"API Error: 402 " + body + "\n":                                       true,
		"Error code: 402 - " + body:                                           true,
		"unexpected status 402 Payment Required: " + body + ", url: http://x": true,
		body: false,
		"API Error: 402 means that the balance is used up.": false,
		"API Error: 402 " + body + "\nmeans: top up.":       false,
		"You will see API Error: 402 " + body:               false,
	} {
		err := failure.InReply(reply)
		if refused && failure.ClassOf(err) != failure.Billing || !refused && err != nil {
			t.Errorf("InReply(%q) = %v", reply, err)
		}
	}
}
