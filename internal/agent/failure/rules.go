package failure

import (
	"net/http"
	"regexp"
	"strings"
	"sync"
)

// A rule gives the class of an error whose folded text matches.
type rule struct {
	class Class
	cause Cause
	match *regexp.Regexp
}

func when(class Class, cause Cause, patterns ...string) rule {
	return rule{class, cause, regexp.MustCompile(strings.Join(patterns, "|"))}
}

// code matches a vendor's number in a code field, or in the brackets in which
// Zhipu's Anthropic-style endpoint gives it.
func code(numbers string) string {
	return `\bcode[\\"']*\s*[:=]\s*[\\"']*(?:` + numbers + `)\b|\[(?:` + numbers + `)\]`
}

// miniMax matches one of MiniMax's numbers, some of which Zhipu uses otherwise.
func miniMax(numbers string) string {
	return `status_code[\\"']*:\s*(?:` + numbers + `)\b|\((?:` + numbers + `)\)`
}

// rules are tried in order: look-alikes, vendors' codes, then wording. None
// matches a bare "quota", "billing", "insufficient" or "exceeded".
var rules = sync.OnceValue(func() []rule {
	return []rule{
		// Refusals that sound like money or a bad key, and are neither.
		when(Other, ExtraUsage, `out of extra usage`, `draw from (your )?extra usage`),
		when(Other, ProxyLogin, `proxy authentication required`),
		when(Other, ClientRefused, `only available for coding agents`),
		when(Other, Filtered, code(`1301`), miniMax(`1026|1027`), `considered high risk`, `moderation`, `guardrail`,
			`content[ _](management )?(filter|policy)`, `data_?inspection_?failed`, `inappropriate content`, `content exists risk`,
			`sensitivecontent`, `finish_reason: sensitive`, `敏感内容`),
		when(Other, Region, `unsupported_country`, `(territory|region|location) (is )?not supported`, `not available in your (region|country)`),
		when(Overloaded, Membership, `unable to verify your membership`),
		when(RateLimit, "", `in_flight_budget`, `in-flight requests`, `not your usage limit`),

		// Money, in words that the rules for windows and throttles would claim.
		when(Billing, "", `prepayment credits`, `free allocated quota`, `freetieronly`, `free tier of the model has been exhausted`,
			`used all available credits`),
		when(Billing, SpendCap, `spend(ing)?[ _](limit|cap)`, `reached your specified`, `organization_usage_limit_exceeded`,
			`billing[ _]hard[ _]limit`, `openrouter_key_limit`, `key limit exceeded`, `setlimitexceeded`, `model service has been paused`,
			`budgetlimitexceeded`, `budget[ _](has been )?exceeded`),

		// DashScope and Gemini throttle in the words of OpenAI's empty balance.
		when(UsageWindow, "", `(hour|day|week|month) allocated quota`, `quotaid[\\"']*:\s*[\\"']*\w*perday`),
		when(RateLimit, "", `allocated quota exceeded`, `error-code#token-limit`, `throttling\.(rate|allocation)quota`),

		when(UsageWindow, "", code(`1304|1308|1310|131[6-9]|132[01]`), miniMax(`2056`), `accountquotaexceeded`),
		when(Billing, PlanEndpoint, code(`1113`), `no resource package`, `无可用资源包`),
		when(Billing, PlanExpired, code(`1309|1314`), `invalidsubscription`, `套餐已(到期|过期|失效)`,
			`(plan|subscription|package) (has |is )?expired`),
		when(Billing, "", code(`30001`), miniMax(`1008`)),
		when(RateLimit, FairUse, code(`1313`)),
		when(RateLimit, "", code(`1302|1303`), miniMax(`1002|1039|2062`)),
		when(Overloaded, "", code(`1305|50505`), miniMax(`2064`), `requestbursttoofast`),
		when(Auth, "", miniMax(`1004|2049`)),
		when(ContextLength, "", code(`1261`)),

		// Windows come before money, since their messages carry sales talk.
		when(UsageWindow, "", `usage[ _]?(limit|quota)`, `(hit|reached) your (limit|(session|daily|weekly|monthly|opus|sonnet) )`,
			`(session|daily|weekly|monthly|\d[- ]hour) (limit|quota)`, `exceed your account's rate limit`, `per[- ]day\b`, `\b[tr]pd\b`,
			`exhausted your (capacity|daily)`, `quota will reset`, `使用上限`, `(今日|每日|当日|本周|每周|小时).{0,12}(上限|限额|用完|用尽)`, `today's quota`),
		when(RateLimit, "", `resource[_ ](has been )?exhausted`, `gemini-api/docs/rate-limits`),
		when(Billing, "", `insufficient[ _](account |user[ _])?(balance|credit|fund|quota)`, `billing_(error|not_active)`,
			`(balance|credits?) (is |are )?(too low|insufficient|not enough|exhausted|depleted)`, `credit_balance_exhausted`,
			`exceeded[ _](your )?current[ _]quota`, `plan and billing details`, `can only afford`, `(out of|requires more|not enough|no) credits`,
			`arrearage`, `in arrears`, `in good standing`, `(bill|account)overdue`, `overdue (balance|payment|account)`,
			`quota is not enough`, `pre_consume_token_quota_failed`, `欠费`, `(余额|额度)(不足|已?(用尽|耗尽|用完))`),

		when(ContextLength, "", `context[ _](length|window|size)[ _](exceed|is exceeded|full)`, `(maximum|max|available) (context|prompt) (length|size)`,
			`exceeds? (the )?(model's )?context[ _](window|length|size|limit)`, `(prompt|input) (is )?too long`, `request_too_large`,
			`exceeded model token limit`, `range of input length`, `max message tokens`, `outofcontext`, `max_seq_len`,
			`input token count.*exceeds`, `longer than the model's context`, `reduce the length of the messages`,
			// More tokens in one request than a minute allows: waiting never helps.
			`request too large for`, `ran out of room`, `prompt ?超长`, `上下文.{0,8}(超|过长)`),
		when(Overloaded, NoRoute, `无可用渠道`, `no available channel`),
		when(Overloaded, "", `overloaded`, `server (is )?(too )?busy`, `insufficient_system_resource`, `high demand`, `负载已饱和`, `访问量过大`, `(系统|服务)繁忙`),
		when(RateLimit, "", `rate[ _-]?limit`, `too many (concurrent )?requests`, `slow_down`, `limit_(requests|burst_rate)`,
			`\b[tr]pm\b`, `throttl`, `速率限制`, `并发数过高`, `频率过高`, `过于频繁`),
		when(Auth, "", `authentication[ _](error|fail|required)`, `(invalid|incorrect|missing)[ _]?(x-)?(api[ _-]?key|authentication|bearer|access token)`,
			`api[ _]key.{0,24}(invalid|not valid|expired|not set|missing)`, `permission_error`, `unauthori[sz]ed`, `unauthenticated`, `not logged in`,
			`run /login`, `(log|sign) ?in again`, `token (has )?(expired|been revoked)`, `无效的令牌`, `令牌.{0,6}(过期|无效)`, `身份验证失败`),
		when(Other, NoTools, `not support (tool|function)`, `enable-auto-tool-choice`, `no endpoints found that support tool`,
			`(tools?|(tool|function)[ _](use|calls?|calling)) (is |are )?not supported`, `tools param requires`, `不支持.{0,6}(工具|函数)调用`),
		when(Other, NoModel, `model_?not_?found`, `model.{0,80}(not exist|not found)`, `not found the model`, `supported api model names`,
			`not a valid model`, `(unknown|invalid|unsupported) model( name| id)? ?[:'"]`, `model_decommissioned`, `模型不存在`),
		when(Overloaded, Unreachable, `econn(refused|reset)`, `enotfound`, `etimedout`, `connection (error|refused|reset)`,
			`fetch failed`, `request timed out`, `error sending request`, `unable to connect`),
		when(Overloaded, "", `internal[ _]server[ _]error`, `service (is )?(temporarily )?unavailable`, `bad gateway`, `\bserver_error`,
			`finish_reason: (network_)?error`),
	}
})

// judge applies the rules, and lets the status decide only if none matches.
func judge(folded string, status int) (Class, Cause) {
	for _, r := range rules() {
		if r.match.MatchString(folded) {
			return r.class, r.cause
		}
	}
	switch status {
	case http.StatusPaymentRequired:
		return Billing, ""
	case http.StatusUnauthorized:
		return Auth, ""
	case http.StatusProxyAuthRequired:
		return Other, ProxyLogin
	case http.StatusTooManyRequests:
		return RateLimit, ""
	case http.StatusRequestEntityTooLarge:
		return ContextLength, ""
	case http.StatusNotFound, http.StatusMethodNotAllowed, http.StatusNotImplemented:
		return Other, NotFound
	}
	if status >= 500 || status == http.StatusRequestTimeout {
		return Overloaded, ""
	}
	return Other, ""
}
