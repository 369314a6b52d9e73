package chat

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"wegate/internal/testkit/rig"
	"wegate/wecom/wecomtest"
)

func awaitText(t *testing.T, screen *wecomtest.Screen, chat, text string) string {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), rig.Patience)
	defer cancel()
	bubble, err := screen.WaitText(ctx, chat, text)
	if err != nil {
		t.Fatalf("%q never showed among %q: %v", text, screen.Texts(chat), err)
	}
	return bubble.Text
}

// longAnswer asks for 7,000 Chinese characters, and marks their end.
var longAnswer = "{say=" + strings.Repeat("汉字写得很长很长很长。", 700) + "完毕}"

func checkLongAnswer(t *testing.T, screen *wecomtest.Screen, chat string) {
	t.Helper()
	awaitText(t, screen, chat, "完毕")
	if n := strings.Count(strings.Join(screen.Texts(chat), ""), "汉字写得很长很长很长。"); n != 700 {
		t.Errorf("%s got %d of 700 sentences", chat, n)
	}
}

func TestWeCom(t *testing.T) {
	sim := wecomtest.New()
	t.Cleanup(sim.Close)
	robot, app, hook := sim.NewRobot(wecomtest.RobotOptions{KeepOffline: true}), sim.NewApp(wecomtest.AppOptions{}), sim.NewWebhook()
	listen := rig.FreeAddress(t)
	app.SetCallbackURL("http://" + listen + "/wecom/crm")
	r, _ := serve(t, `owners = ["wecom:office:mei", "wecom:crm:mei"]`+twoVaults+`conversations = ["wecom:office:wrTeam"]`+
		rig.Robot("office", robot)+rig.App("crm", sim, app, listen)+
		fmt.Sprintf("[wecom.webhooks.ops]\nkey = %q\nbase_url = %q\n", hook.Key, sim.URL))

	robot.SayIn("wrTeam", "mei", "@Build Bot /status")
	awaitText(t, &robot.Screen, "wrTeam", "Project: japanese")
	robot.SayIn("wrTeam", "mei", "@Build Bot")
	awaitText(t, &robot.Screen, "wrTeam", "What would you like")
	robot.SayIn("wrTeam", "mei", "@Bot {request=make report}")
	awaitText(t, &robot.Screen, "wrTeam", "make report")
	rig.Contains(t, lastPrompt(t, r).Text, "wecom:office:mei")
	rig.Lacks(t, lastPrompt(t, r).Text, "OWNER-PROFILE")
	robot.SayIn("wrTeam", "li", "@Bot /yes")
	awaitText(t, &robot.Screen, "wrTeam", "Only the owner")
	if err := robot.Click("wrTeam", "mei", "Allow"); err != nil {
		t.Fatal(err)
	}
	awaitText(t, &robot.Screen, "wrTeam", "allowed;")
	robot.SayIn("wrOther", "li", "@Bot hello")
	awaitText(t, &robot.Screen, "wrOther", "the owner has been asked")
	robot.Say("mei", longAnswer)
	checkLongAnswer(t, &robot.Screen, "mei")

	asked := len(r.Prompts())
	delivery := app.Say("mei", longAnswer)
	if err := errors.Join(delivery.Wait(), app.Repeat(delivery).Wait()); err != nil {
		t.Fatal(err)
	}
	checkLongAnswer(t, &app.Screen, "mei")
	app.ClickMenu("mei", "{say=clicked}")
	awaitText(t, &app.Screen, "mei", "clicked")
	if n := len(r.Prompts()) - asked; n != 2 {
		t.Errorf("a repeated callback and a click gave %d turns", n)
	}

	rig.Contains(t, r.Run("send", "--to", "wecom:ops", longAnswer), "sent")
	checkLongAnswer(t, &hook.Screen, wecomtest.Group)

	robot.Evict()
	r.Eventually("it shows as evicted", func() bool { return strings.Contains(r.Run("status"), "wecom:office, evicted") })
	r.Stop()
	rig.Contains(t, r.Run("send", "--to", "wecom:office:mei", "later"), "waiting")
	if n := robot.Connections(); n != 1 {
		t.Errorf("the robot was dialled %d times", n)
	}
}
