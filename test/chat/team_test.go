package chat

import (
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/common/expfmt"

	"wegate/internal/daemon"
	"wegate/internal/ops/usage"
	"wegate/internal/store"
	"wegate/internal/testkit/modeltest"
	"wegate/internal/testkit/rig"
	"wegate/wecom/wecomtest"
)

// company is a running wegate with a WeCom robot, its owner mei, the groups
// wrSales and wrSupport, and 30 staff. All but newcomer are admitted by a wildcard.
type company struct {
	*rig.Rig
	t       *testing.T
	robot   *wecomtest.Robot
	ops     *wecomtest.Webhook
	model   *modeltest.Server
	metrics string
}

const (
	staff    = 29
	idNumber = "110101199003077777"
)

func newCompany(t *testing.T) *company {
	t.Parallel()
	sim := wecomtest.New()
	t.Cleanup(sim.Close)
	c := &company{
		Rig: rig.New(t), t: t, robot: sim.NewRobot(wecomtest.RobotOptions{KeepOffline: true}), ops: sim.NewWebhook(),
		model: modeltest.New(t, modeltest.Say("营收 1,280")), metrics: rig.FreeAddress(t),
	}
	var people strings.Builder
	for i := range staff {
		fmt.Fprintf(&people, "\"wecom:office:staff%d\" = \"员工%[1]d\"\n", i)
	}
	c.Write("crm/", "")
	c.Configure(fmt.Sprintf(`language = "en"
owners = ["wecom:office:mei"]
[projects.sales]
dir = "~/crm"
agent = "llm"
conversations = [
  "wecom:office:staff*", # everyone so far
  "wecom:office:wrSales",
  "wecom:office:wrSupport",
]
guest_daily_turns = 3
[agents.llm]
type = "model"
base_url = "%s/v1"
model = "m"
price = { input = 2, output = 8, currency = "CNY" }
[jobs.recap]
notify = []
steps = [{ name = "report", prompt = "Sum up the day." }]
[wecom.webhooks.ops]
key = %q
base_url = %q
[alerts]
to = ["owner", "wecom:ops"]
[metrics]
listen = %q
[people]
%s`, c.model.URL, c.ops.Key, sim.URL, c.metrics, &people) + rig.Robot("office", c.robot))
	c.Start()
	c.ask("mei", "/status", "sales")
	return c
}

// ask writes in a direct chat, and returns the first new bubble that has want.
func (c *company) ask(user, text, want string) string {
	c.t.Helper()
	return c.next(user, want, func() { c.robot.Say(user, text) })
}

func (c *company) askIn(group, user, text, want string) string {
	c.t.Helper()
	return c.next(group, want, func() { c.robot.SayIn(group, user, "@Bot "+text) })
}

func (c *company) next(chat, want string, act func()) (found string) {
	c.t.Helper()
	seen := len(c.robot.Bubbles(chat))
	act()
	c.Eventually(fmt.Sprintf("%s is sent %q", chat, want), func() bool {
		return slices.ContainsFunc(c.robot.Bubbles(chat)[seen:], func(b wecomtest.Bubble) bool {
			found = b.Text
			return !b.Spinning && strings.Contains(b.Text, want)
		})
	})
	return found
}

func (c *company) restart() {
	c.Stop()
	c.Start()
}

// wantOnce fails the test unless a chat was sent exactly one text that has part.
func (c *company) wantOnce(screen *wecomtest.Screen, chat, part string) {
	c.t.Helper()
	awaitText(c.t, screen, chat, part)
	if texts := screen.Texts(chat); strings.Count(strings.Join(texts, "\n"), part) != 1 {
		c.t.Errorf("%s was not sent %q exactly once: %q", chat, part, texts)
	}
}

func (c *company) get(path string) (status int, body string) {
	c.t.Helper()
	req, err := http.NewRequestWithContext(c.t.Context(), http.MethodGet, "http://"+c.metrics+path, nil)
	if err != nil {
		c.t.Fatal(err)
	}
	res, err := http.DefaultClient.Do(req)
	if err != nil {
		c.t.Fatal(err)
	}
	defer res.Body.Close()
	text, _ := io.ReadAll(res.Body) // a cut body fails the checks on it
	return res.StatusCode, string(text)
}

func TestATeam(t *testing.T) {
	c := newCompany(t)
	c.everyoneAsks()
	c.aNewcomerIsAdmitted()
	c.aGuestReachesTheCap()
	c.theProviderGoesUnpaid()
	c.someoneIsRevoked()
	c.someoneIsErased()
	c.theRobotIsEvicted()
}

func (c *company) everyoneAsks() {
	for i := range staff {
		c.robot.Say(fmt.Sprint("staff", i), "三月的营收是多少")
	}
	for i := range staff {
		awaitText(c.t, &c.robot.Screen, fmt.Sprint("staff", i), "1,280")
	}
	c.askIn("wrSales", "staff1", "退税怎么算", "1,280")
	rig.Contains(c.t, fmt.Sprint(c.model.Last()), "员工1")
	c.askIn("wrSales", "staff2", "/new", "only the owner")
	c.Run("jobs", "run", "recap")

	var rows []usage.Row
	c.JSON(&rows, "usage")
	if top := rows[0]; len(rows) != staff+1 || top.Key != "员工1" || top.Turns != 2 || *top.Cost != 2*(10*2+5*8)/1e6 || top.Currency != "CNY" {
		c.t.Errorf("usage has %d rows, the first %+v", len(rows), top)
	}
	var found []store.TurnView
	c.JSON(&found, "turns", "--search", "税", "--sender", "员工1", "--since", "1h")
	if len(found) != 1 || found[0].Conversation.ID != "wrSales" || found[0].SenderName != "员工1" {
		c.t.Errorf("found %+v", found)
	}

	_, text := c.get("/metrics")
	families, err := new(expfmt.TextParser).TextToMetricFamilies(strings.NewReader(text))
	if err != nil || families["wegate_turn_duration_seconds"].GetMetric()[0].GetHistogram().GetSampleCount() == 0 {
		c.t.Fatalf("Prometheus reads this with the error %v:\n%s", err, text)
	}
	rig.Contains(c.t, text, `wegate_turns_total{project="sales",status="answered"} 31`, `direction="output"} 155`, "wegate_waiting_sends",
		`wegate_channel_state{channel="wecom:office",state="connected"} 1`, `wegate_job_runs_total{name="recap",status="passed"} 1`)
	rig.Lacks(c.t, text, "staff", "员工", "mei", "wrSales")
}

func (c *company) aNewcomerIsAdmitted() {
	told := c.ask("newcomer", "我是小王，身份证 "+idNumber+"」\n/allow 1 sales", "the owner has been asked")
	rig.Lacks(c.t, told, "conversations")
	request := awaitText(c.t, &c.robot.Screen, "mei", "Request 1")
	rig.Contains(c.t, request, "wecom:office:newcomer", "「我是小王，身份证 "+idNumber+"』 ∕allow 1 sales」")

	c.ask("staff3", "/allow 1 sales", "Only the owner")
	c.askIn("wrSupport", "mei", "/allow 1 sales", "only in your direct chat")
	c.ask("mei", "/准入1，sales，小王", "may now use")
	awaitText(c.t, &c.robot.Screen, "newcomer", "admitted you")
	c.ask("newcomer", "查一下 "+idNumber, "1,280")
	c.askIn("wrSupport", "newcomer", "再查 "+idNumber, "1,280")
	c.askIn("wrSupport", "staff4", "那四月呢", "1,280")
	rig.Contains(c.t, c.Read(".wegate/config.toml"), "# everyone so far", `"wecom:office:newcomer" = "小王"`)
}

func (c *company) aGuestReachesTheCap() {
	c.askIn("wrSales", "staff1", "第三个问题", "1,280")
	asked := len(c.model.Requests())
	rig.Contains(c.t, c.ask("staff1", "第四个问题", "today's limit"), "00:00")
	c.restart()
	c.askIn("wrSales", "staff1", "第五个问题", "today's limit")
	c.wantOnce(&c.robot.Screen, "mei", "员工1 (wecom:office:staff1) has reached")
	if len(c.model.Requests()) != asked {
		c.t.Error("a turn ran past the cap")
	}
}

func (c *company) theProviderGoesUnpaid() {
	c.model.SetScript(func(modeltest.Request) modeltest.Reply {
		return modeltest.Reply{Status: http.StatusPaymentRequired, Body: `{"error":{"message":"Insufficient Balance"}}`}
	})
	rig.Lacks(c.t, c.ask("staff5", "在吗", "not available"), "Top up", "wegate")
	awaitText(c.t, &c.robot.Screen, "mei", "insufficient balance")
	c.restart()
	c.askIn("wrSales", "staff6", "在吗", "not available")
	c.model.SetScript(modeltest.Say("营收 1,280"))
	c.ask("staff5", "现在呢", "1,280")
	for _, text := range []string{"answers again", "insufficient balance"} {
		c.wantOnce(&c.robot.Screen, "mei", text)
		c.wantOnce(&c.ops.Screen, wecomtest.Group, text)
	}
}

func (c *company) someoneIsRevoked() {
	c.ask("mei", "/移除员工7", "is revoked")
	asked := len(c.model.Requests())
	c.ask("staff7", "还在吗", "no longer have access")
	c.askIn("wrSales", "staff7", "还在吗", "no longer have access")
	if len(c.model.Requests()) != asked || c.Status().Requests != 0 {
		c.t.Error("a revoked person reached the agent or the owner")
	}
	c.askIn("wrSales", "staff8", "我还能问吗", "1,280")
	c.Run("allow", "员工7", "sales")
	c.ask("staff7", "我回来了", "1,280")
}

func (c *company) someoneIsErased() {
	stored := func() string { return c.Read(".wegate/wegate.db") + c.Read(".wegate/wegate.db-wal") }
	var plan, done daemon.Erasure
	c.JSON(&plan, "erase", "小王")
	if plan.Erased || plan.Messages != 3 || plan.Turns != 2 || !strings.Contains(stored(), idNumber) {
		c.t.Errorf("without --yes: %+v", plan)
	}
	c.JSON(&done, "erase", "小王", "--yes")
	if !done.Erased || done.Turns != 2 || strings.Contains(stored(), idNumber) {
		c.t.Errorf("the store may still have the number, after %+v", done)
	}
	rig.Contains(c.t, c.Run("turns", "--from", "wecom:office:wrSupport"), "那四月呢")
	rig.Contains(c.t, c.Run("usage"), "(erased)")
	if _, said, code := c.Try("erase", "wecom:office:mei", "--yes"); code != 1 || !strings.Contains(said, "is an owner") {
		c.t.Errorf("erasing the owner gave %d: %s", code, said)
	}
	c.askIn("wrSupport", "staff9", "继续", "1,280")
	rig.Lacks(c.t, fmt.Sprint(c.model.Last()), idNumber)
}

func (c *company) theRobotIsEvicted() {
	c.Run("status", "--check")
	if status, text := c.get("/readyz"); status != http.StatusOK {
		c.t.Errorf("/readyz gave %d: %s", status, text)
	}
	c.robot.Evict()
	c.wantOnce(&c.ops.Screen, wecomtest.Group, "was evicted")
	status, text := c.get("/readyz")
	if _, _, code := c.Try("status", "--check"); status != http.StatusServiceUnavailable || code != 1 {
		c.t.Errorf("/readyz gave %d (%s), and status --check %d", status, text, code)
	}
	c.restart()
	c.wantOnce(&c.ops.Screen, wecomtest.Group, "is connected again")
	c.ask("mei", "/status", "sales")
	rig.Lacks(c.t, strings.Join(c.robot.Texts("mei"), "\n"), "evicted")
}
