package routing_test

import (
	"fmt"
	"time"

	"wegate/routing"
)

func Example() {
	table := routing.New(routing.Config{
		Projects: []routing.Project{{Name: "notes"}, {Name: "japanese", Keywords: []string{"日语学习"}}},
		Default:  "notes",
		FollowUp: 5 * time.Minute,
	})
	var state routing.State
	now := time.Date(2026, 6, 2, 15, 4, 0, 0, time.UTC)
	for _, text := range []string{"日语学习 駅はどこですか", "第二句呢", "#notes 买牛奶"} {
		route, _ := table.Route(routing.Message{
			Conversation: routing.Conversation{Channel: routing.Terminal}, OwnerDirect: true, Text: text, SentAt: now,
		}, state)
		state = routing.State{LastProject: route.Project, LastAt: now}
		fmt.Println(route.Project, route.Reason, route.Text)
	}
	// Output:
	// japanese keyword 日语学习 駅はどこですか
	// japanese follow-up 第二句呢
	// notes tag 买牛奶
}
