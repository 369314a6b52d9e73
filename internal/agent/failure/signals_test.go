package failure

import (
	"fmt"
	"testing"
)

// envelope is OpenAI's, which most providers copy.
func envelope(message, kind, code string) string {
	return fmt.Sprintf(`{"error":{"message":%q,"type":%q,"param":null,"code":%q}}`, message, kind, code)
}

func anthropic(kind, message string) string {
	return fmt.Sprintf(`{"type":"error","error":{"type":%q,"message":%q},"request_id":"req_1"}`, kind, message)
}

func coded(code string) string     { return envelope("请求失败", "", code) }
func worded(message string) string { return envelope(message, "", "") }

func baseResp(code int) string {
	return fmt.Sprintf(`{"id":"1","choices":null,"base_resp":{"status_code":%d,"status_msg":"failed"}}`, code)
}

func gemini(status int, message, details string) string {
	return fmt.Sprintf(`[{"error":{"code":%d,"message":%q,"status":"RESOURCE_EXHAUSTED","details":[%s]}}]`, status, message, details)
}

const quotaSentence = "You exceeded your current quota, please check your plan and billing details."

type signal struct {
	status int
	body   string
	want   Class
}

var signals = map[string][]signal{
	"Anthropic": {
		{402, anthropic("billing_error", "No."), Billing},
		{400, anthropic("invalid_request_error", "Your credit balance is too low to access the Anthropic API."), Billing},
		{400, anthropic("invalid_request_error", "You have reached your specified API usage limits. You will regain access on 2026-07-01."), Billing},
		{429, `{"type":"error","error":{"type":"rate_limit_error","message":"No.","details":{"error_code":"enforced_spend_limit_reached"}}}`, Billing},
		{429, anthropic("rate_limit_error", "This request would exceed your account’s rate limit. Please try again later."), UsageWindow},
		{429, anthropic("rate_limit_error", "This request would exceed the rate limit for your organization of 30,000 input tokens per minute. Reduce the prompt length."), RateLimit},
		{401, anthropic("authentication_error", "invalid x-api-key"), Auth},
		{403, anthropic("permission_error", "No."), Auth},
		{529, anthropic("overloaded_error", "Overloaded"), Overloaded},
		{400, anthropic("invalid_request_error", "prompt is too long: 210402 tokens > 200000 maximum"), ContextLength},
		{413, anthropic("request_too_large", "No."), ContextLength},
	},
	"OpenAI": {
		{429, envelope(quotaSentence, "insufficient_quota", "insufficient_quota"), Billing},
		{429, worded(quotaSentence), Billing},
		{429, coded("credit_balance_exhausted"), Billing},
		{429, coded("organization_usage_limit_exceeded"), Billing},
		{429, coded("organization_spend_limit_exceeded"), Billing},
		{429, coded("project_spend_limit_exceeded"), Billing},
		{429, coded("api_key_spend_limit_exceeded"), Billing},
		{429, `{"error":{"type":"usage_limit_reached","resets_in_seconds":9000}}`, UsageWindow},
		{429, envelope("Rate limit reached for gpt-4o. Add a payment method at /account/billing.", "tokens", "rate_limit_exceeded"), RateLimit},
		{503, coded("slow_down"), RateLimit},
		{401, worded("Incorrect API key provided: sk-ab****wxyz."), Auth},
		{500, worded("Sorry about that!"), Overloaded},
		{400, coded("context_length_exceeded"), ContextLength},
		{400, worded("Your input exceeds the context window of this model."), ContextLength},
	},
	"DeepSeek": {
		{402, envelope("Insufficient Balance", "unknown_error", "invalid_request_error"), Billing},
		{429, ``, RateLimit},
		{401, `Authentication Fails (governor)`, Auth},
		{503, worded("Service is too busy."), Overloaded},
		{200, `{"choices":[{"delta":{},"finish_reason":"insufficient_system_resource"}]}`, Overloaded},
		{400, worded("This model's maximum context length is 131072 tokens."), ContextLength},
	},
	"Kimi": {
		{429, envelope("Your account is suspended due to insufficient balance, please recharge", "exceeded_current_quota_error", ""), Billing},
		{403, envelope("No.", "exceeded_current_quota_error", ""), Billing},
		{429, worded("You've reached your usage limit for this period."), UsageWindow},
		{429, worded("You've reached kimi monthly usage limit."), UsageWindow},
		{429, envelope("Your account request reached organization max RPM: 3", "rate_limit_reached_error", ""), RateLimit},
		{429, worded("We're receiving too many requests at the moment."), RateLimit},
		{401, worded("Invalid Authentication"), Auth},
		{401, worded("The API Key appears to be invalid or may have expired."), Auth},
		{429, envelope("The engine is currently overloaded, please try again later", "engine_overloaded_error", ""), Overloaded},
		{400, worded("Invalid request: Your request exceeded model token limit: 262144"), ContextLength},
	},
	"Zhipu": {
		{429, coded("1113"), Billing}, {429, worded("您的账户已欠费，请充值后重试"), Billing},
		{429, coded("1309"), Billing}, {429, worded("您的 GLM Coding Plan 套餐已到期"), Billing}, {429, coded("1314"), Billing},
		{429, worded("Insufficient balance or no resource package. Please recharge."), Billing},
		{429, coded("1304"), UsageWindow}, {429, coded("1308"), UsageWindow}, {429, coded("1310"), UsageWindow},
		{429, coded("1318"), UsageWindow}, {429, coded("1321"), UsageWindow}, {429, worded("已达到 5 小时的使用上限。"), UsageWindow},
		{429, coded("1302"), RateLimit}, {429, coded("1303"), RateLimit}, {429, coded("1313"), RateLimit},
		{400, worded("您当前使用该 API 的并发数过高"), RateLimit}, {400, worded("您的账户已达到速率限制"), RateLimit},
		{401, coded("1000"), Auth}, {401, coded("1002"), Auth}, {401, coded("1005"), Auth},
		{429, coded("1305"), Overloaded}, {429, worded("该模型当前访问量过大"), Overloaded},
		{400, coded("1261"), ContextLength}, {400, worded("Prompt 超长"), ContextLength},
	},
	"DashScope": {
		{400, `{"code":"Arrearage","message":"Access denied."}`, Billing},
		{400, worded("Access denied, please make sure your account is in good standing."), Billing},
		{429, coded("PrepaidBillOverdue"), Billing}, {429, coded("PostpaidBillOverdue"), Billing},
		{429, coded("BudgetLimitExceeded"), Billing}, {403, coded("AllocationQuota.FreeTierOnly"), Billing},
		{429, envelope("Free allocated quota exceeded. See /error-code#token-limit", "insufficient_quota", "insufficient_quota"), Billing},
		{429, envelope("hour allocated quota exceeded.", "", "throttling"), UsageWindow},
		{429, envelope("week allocated quota exceeded.", "", "throttling"), UsageWindow},
		{429, envelope("month allocated quota exceeded.", "", "throttling"), UsageWindow},
		{429, coded("Throttling.RateQuota"), RateLimit}, {429, coded("Throttling.AllocationQuota"), RateLimit},
		{429, coded("limit_requests"), RateLimit}, {429, coded("limit_burst_rate"), RateLimit},
		{401, coded("InvalidApiKey"), Auth}, {400, coded("invalid_api_key"), Auth},
		{429, coded("Throttling.ServiceOverloaded"), Overloaded},
		{400, worded("InternalError.Algo.InvalidParameter: Range of input length should be [1, 30720]"), ContextLength},
	},
	"MiniMax": {
		{200, baseResp(1008), Billing}, {400, baseResp(1008), Billing}, {500, anthropic("api_error", "insufficient balance (1008)"), Billing},
		{200, baseResp(2056), UsageWindow}, {429, anthropic("rate_limit_error", "usage limit exceeded (2056)"), UsageWindow},
		{200, baseResp(1002), RateLimit}, {200, baseResp(2062), RateLimit},
		{200, baseResp(1004), Auth}, {200, baseResp(2049), Auth},
		{529, ``, Overloaded}, {200, baseResp(2064), Overloaded},
		{400, worded("invalid params, context window exceeds limit (2013)"), ContextLength},
		{400, worded("invalid params (2013)"), Other}, {200, baseResp(2013), Other},
	},
	"Volcengine": {
		{403, coded("AccountOverdueError"), Billing}, {403, worded("Your account has an overdue balance."), Billing},
		{429, coded("SetLimitExceeded"), Billing}, {429, worded("The model service has been paused."), Billing},
		{400, coded("InvalidSubscription"), Billing},
		{429, coded("AccountQuotaExceeded"), UsageWindow},
		{429, coded("RateLimitExceeded.EndpointTPMExceeded"), RateLimit},
		{401, ``, Auth},
		{429, coded("ServerOverloaded"), Overloaded}, {429, coded("RequestBurstTooFast"), Overloaded},
		{400, envelope("Total tokens of image and text exceed max message tokens.", "", "InvalidParameter"), ContextLength},
		{400, coded("OutofContextError"), ContextLength},
	},
	"SiliconFlow": {
		{403, `{"code":30001,"message":"No.","data":null}`, Billing},
		{200, `{"code":30011,"message":"Sorry, your account balance is insufficient","data":null}`, Billing},
		{429, `{"message":"Request was rejected due to rate limiting. Details: TPM limit reached.","data":null}`, RateLimit},
		{401, `"Invalid token"`, Auth},
		{503, `{"code":50505,"message":"Model service overloaded."}`, Overloaded},
		{400, `{"code":20015,"message":"number of input tokens (40000) has exceeded max_seq_len (32768) limit."}`, ContextLength},
	},
	"OpenRouter": {
		{402, `{"error":{"message":"Insufficient credits.","code":402}}`, Billing},
		{402, worded("You requested up to 64000 tokens, but can only afford 2666."), Billing},
		{403, `{"error":{"message":"No.","code":403,"metadata":{"limit_source":"openrouter_key_limit"}}}`, Billing},
		{429, worded("Provider returned error"), RateLimit},
		{401, worded("User not found."), Auth},
		{502, worded("Provider returned error"), Overloaded},
		{200, `{"error":{"code":502,"message":"Provider disconnected"},"choices":[{"delta":{},"finish_reason":"error"}]}`, Overloaded},
		{200, `{"choices":[{"delta":{},"finish_reason":"error","error":{"code":402,"message":"No."}}]}`, Billing},
		{200, `{"choices":[{"delta":{},"finish_reason":"error"}]}`, Overloaded},
	},
	"Gemini": {
		{429, gemini(429, "Your prepayment credits are depleted.", ""), Billing},
		{429, gemini(429, "Your project has exceeded its monthly spending cap.", ""), Billing},
		{429, gemini(429, "You have exhausted your capacity on this model.", ""), UsageWindow},
		{400, `{"error":{"code":400,"message":"API key not valid. Please pass a valid API key.","status":"INVALID_ARGUMENT"}}`, Auth},
		{503, `{"error":{"code":503,"message":"Try later.","status":"UNAVAILABLE"}}`, Overloaded},
		{400, worded("The input token count (1196265) exceeds the maximum number of tokens allowed (1048575)."), ContextLength},
	},
	"relays": {
		{403, coded("insufficient_user_quota"), Billing}, {403, worded("user quota is not enough"), Billing},
		{403, worded("用户额度不足"), Billing}, {403, coded("pre_consume_token_quota_failed"), Billing},
		{401, worded("该令牌额度已用尽"), Billing},
		{429, envelope("当前分组上游负载已饱和，请稍后再试", "insufficient_quota", ""), Billing},
		{401, worded("无效的令牌"), Auth}, {401, worded("该令牌已过期"), Auth},
		{429, worded("当前分组上游负载已饱和，请稍后再试"), Overloaded}, {503, worded("当前分组下对于模型 x 无可用渠道"), Overloaded},
		{403, "\xd3\xe0\xb6\xee\xb2\xbb\xd7\xe3", Billing}, // 余额不足 in GBK
		{502, `<html><body>insufficient balance</body></html>`, Overloaded},
		{403, `<!DOCTYPE html><title>Attention Required</title>`, Other},
	},
	"Ollama": {
		{429, `{"error":"you have reached your session usage limit, upgrade for higher limits"}`, UsageWindow},
		{429, `{"error":"too many concurrent requests"}`, RateLimit},
		{503, `{"error":"server busy, please try again."}`, Overloaded},
		{400, `{"error":"prompt too long; exceeded max context length by 4 tokens"}`, ContextLength},
		{404, `{"error":"model 'x' not found"}`, Other},
	},
	"others": {
		{403, worded("token quota is not enough, token remain quota: ＄0.14, need quota: ＄0.16"), Billing},
		{429, worded("本周额度已用完"), UsageWindow},
		{429, `"Your team has either used all available credits or reached its monthly spending limit."`, Billing},
		{429, worded("Rate limit reached on tokens per day (TPD): Limit 100000. Upgrade at /settings/billing"), UsageWindow},
		{413, envelope("Request too large for model `x` on tokens per minute (TPM): Limit 6000", "tokens", "rate_limit_exceeded"), ContextLength},
		{400, envelope("request (4476 tokens) exceeds the available context size (4096 tokens)", "exceed_context_size_error", ""), ContextLength},
	},
	"look-alikes": {
		{429, gemini(429, quotaSentence, `{"violations":[{"quotaId":"GenerateRequestsPerMinutePerProjectPerModel"}]}`), RateLimit},
		{429, gemini(429, quotaSentence, `{"violations":[{"quotaId":"GenerateRequestsPerDayPerProjectPerModel"}]},{"retryDelay":"20s"}`), UsageWindow},
		{429, envelope(quotaSentence+" See https://help.aliyun.com/zh/model-studio/error-code#token-limit", "insufficient_quota", "insufficient_quota"), RateLimit},
		{429, envelope("Allocated quota exceeded, please increase your quota limit.", "insufficient_quota", "insufficient_quota"), RateLimit},
		{429, worded("concurrency allocated quota exceeded"), RateLimit},
		{429, worded("usage allocated quota exceeded"), RateLimit},
		{402, `{"error":{"message":"Insufficient credits for now.","metadata":{"limit_source":"openrouter_in_flight_budget"}}}`, RateLimit},
		{402, worded("We're unable to verify your membership benefits at this time."), Overloaded},
		{429, worded("Rate limit exceeded: free-models-per-day. Add 10 credits to unlock 1000 free model requests per day"), UsageWindow},
		{403, envelope("You've reached your usage limit for this billing cycle. Upgrade to get more.", "permission_error", ""), UsageWindow},
		{429, worded("You've hit your usage limit. Purchase more credits or try again at 3:05 PM."), UsageWindow},
		{429, worded("You have exceeded the 5-hour usage quota. We recommend upgrading your plan."), UsageWindow},
		{429, envelope("余额不足，无法使用超额部分", "", "1316"), UsageWindow},
		{429, envelope("Insufficient balance for extra usage", "", "1317"), UsageWindow},
		{429, envelope("You've reached your weekly usage limit.", "exceeded_current_quota_error", ""), UsageWindow},
		{400, anthropic("invalid_request_error", "You're out of extra usage. Add more and keep going."), Other},
		{400, coded("1301"), Other},
		{400, worded("The request was rejected because it was considered high risk"), Other},
		{403, worded("Your input was flagged"), Other},
		{403, envelope("Country, region, or territory not supported", "request_forbidden", "unsupported_country_region_territory"), Other},
		{403, envelope("Kimi For Coding is currently only available for Coding Agents", "permission_error", ""), Other},
		{400, worded("Unknown field quota; billing is not a tool; insufficient arguments; depth exceeded at line 402"), Other},
		{429, worded("Too many tokens, please wait before trying again."), RateLimit},
	},
}

func TestSignals(t *testing.T) {
	for provider, list := range signals {
		t.Run(provider, func(t *testing.T) {
			for _, s := range list {
				if got := FromHTTP(s.status, nil, []byte(s.body)); got == nil || got.Class != s.want {
					t.Errorf("FromHTTP(%d, %s) = %v, want %s", s.status, s.body, got, s.want)
				}
				if s.status == 200 || s.body != "" && s.body[0] == '<' {
					continue
				}
				if text := fmt.Sprintf("API Error: %d %s", s.status, s.body); FromText(text).Class != s.want {
					t.Errorf("FromText(%s) = %v, want %s", text, FromText(text), s.want)
				}
			}
		})
	}
}

func TestTerminalAgentsTexts(t *testing.T) {
	for text, want := range map[string]Class{
		"Credit balance is too low": Billing,
		"unexpected status 402 Payment Required: no, url: http://127.0.0.1:429/v1":         Billing,
		"Quota exceeded. Check your plan and billing details.":                             Billing,
		"Error code: 429 - {'error': {'code': '1113', 'message': 'no'}}":                   Billing,
		`Internal error: {"details":"429 {\"error\":{\"code\":\"1113\"}}"}`:                Billing,
		"You've hit your limit · resets 3pm (Asia/Tokyo)":                                  UsageWindow,
		"You’ve hit your session limit":                                                    UsageWindow,
		"Weekly limit reached":                                                             UsageWindow,
		"5-hour limit reached ∙ resets 2am":                                                UsageWindow,
		"Claude AI usage limit reached|1762952400":                                         UsageWindow,
		"API Error: Server is temporarily limiting requests (not your usage limit)":        RateLimit,
		"exceeded retry limit, last status: 429":                                           RateLimit,
		quotaSentence + " More at https://ai.google.dev/gemini-api/docs/rate-limits.":      RateLimit,
		"Invalid API key · Please run /login":                                              Auth,
		"Authentication required":                                                          Auth,
		"API Error: Connection error.":                                                     Overloaded,
		"Prompt is too long":                                                               ContextLength,
		"Codex ran out of room in the model's context window. Start a new thread.":         ContextLength,
		"TypeError at cli.js:402:17 after 429 lines; sold 402 units; error 4020; code 5.1": Other,
		"": Other,
	} {
		if got := FromText(text); got.Class != want {
			t.Errorf("FromText(%q) = %s, want %s", text, got.Class, want)
		}
	}
}

func TestAnswersAreNotErrors(t *testing.T) {
	for _, body := range []string{
		`{"choices":[{"message":{"content":"Error 402: insufficient balance"},"finish_reason":"stop"}]}`,
		`{"choices":[{"delta":{"content":"hi"}}],"error":null,"base_resp":{"status_code":0,"status_msg":""}}`,
		`{"code":0,"message":"Success","choices":[]}`,
		`{"choices":[],"usage":{"prompt_tokens":402}}`,
		``, `[]`,
	} {
		if e := FromHTTP(200, nil, []byte(body)); e != nil {
			t.Errorf("%s gives %v", body, e)
		}
	}
}

func FuzzClassify(f *testing.F) {
	for _, list := range signals {
		f.Add(list[0].status, list[0].body)
	}
	f.Add(429, "usage limit resets Oct 9, 3:30pm (Asia/Tokyo), try again in 2 days 1ms")
	f.Fuzz(func(t *testing.T, status int, body string) {
		if e := FromHTTP(status, nil, []byte(body)); e == nil && status/100 != 2 {
			t.Error("a refusal gave no error")
		}
		if e := FromText(body); e.Class == "" || e.RetryAfter < 0 || len([]rune(e.Detail)) > 401 {
			t.Errorf("FromText gave %+v", e)
		}
	})
}
