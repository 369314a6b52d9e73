package gate

import "testing"

func TestAPassCountsInAnyUsualForm(t *testing.T) {
	for _, answer := range []string{
		"PASS", "pass", "**PASS**", "All agree.\n\n**Pass.**", "PASS\nAll agree.", "PASSED", "✅ PASS", "PASS ✔️", "[PASS]", "```\nPASS\n```", "ＰＡＳＳ\r\n",
		"PASS: all figures agree", "PASS - no differences", "PASS. Every figure matches.", "PASS (3100.5 is right)", "**PASS** — nothing is wrong",
		"Verdict: pass", "**Final verdict:** PASS", "Result: PASS", "## Verdict\nPASS\n\nAll agree.", "Check passed.",
		"All figures agree. PASS", "All figures agree. Verdict: PASS",
		"通过", "核对通过。", "结论：通过", "核对结果：**通过**", "通过：数字全部一致", "数字全部一致，核对通过。", "PASS：全部一致",
		"Failures: none\nVerdict: PASS", "- Failed checks: 0\nPASS", "TEST-12 failed, but the review says so.\nPASS",
	} {
		expect(t, answer, Verdict(answer), "")
	}
}

func TestAnythingElseFails(t *testing.T) {
	for _, answer := range []string{
		"", "noted", "OK", "Looks good to me.", VerdictRule, "This does not PASS", "does not pass", "NOT PASS", "No pass.", "I cannot say PASS", "BYPASS", "Passable",
		"PASS?", "PASS if you ignore the total", "PASS, but the total is wrong", "PASS (except for STATE.md)", "If it were 3100, PASS",
		"PASS: no", "Passed: 3 of 5", "PASS/FAIL", "PASS: FAIL", "Pass 1: read the data", "Pass-through", "Verdict: not a pass", "❌ PASS",
		"The report says\nPASS\nbut I cannot tell", "The report says: PASS", "> PASS",
		"PASS: the date\nThe total does not pass.", "PASS\nTotal: FAIL", "PASS\nI could not verify the total.",
		"通过对比发现数字不符", "通过，但收盘价不对", "是否通过", "通过：否", "数字不符，不能通过", "通过\n收盘价无法核实",
	} {
		expect(t, answer, Verdict(answer), "no explicit")
	}
	for answer, reason := range map[string]string{ //nolint:gosec // PASS is a verdict, not a password
		"FAIL: 3100 is not 3000": "3100 is not 3000", "FAIL: wrong\nPASS": "wrong", "PASS\n**Failed** on the total": "total", "The sum is off.\nFAIL": "sum is off",
		"- FAIL: the total\nPASS": "total", "❌ FAIL: the date\nPASS": "date", "Verdict: fail": "fail", "不通过": "不通过", "结论：未通过，收盘价不符\nPASS": "收盘价",
	} {
		expect(t, answer, Verdict(answer), "did not pass")
		expect(t, answer, Verdict(answer), reason)
	}
}

func TestACheckerThatNamesAMismatchHasFailed(t *testing.T) {
	for _, finding := range []string{
		"收盘价 3289.45 与数据不符。", "日期没有问题，但成交额对不上", "复盘写的是 3289.45，而数据是 3100.5。", "涨幅 1.8% 应为 0.8%", "没有大问题，只是收盘点位不一致",
		"无锡分部的数字与数据不符。", "未付款金额对不上", "收盘价在数据中找不到。", "The close for the index does not match the data.",
		"The close does not match the data.", "Found one discrepancy: the close.", "The report says 3289.45 but the data has 3100.5.", "- Mismatch: close 0.5 off",
	} {
		expect(t, finding, Verdict(finding+"\nPASS"), "names a mismatch")
	}
	for _, finding := range []string{
		"没有发现不一致。", "未发现与数据不符的数字", "核对无误，不存在编造", "逐项检查了是否有出入。", "不一致之处：无", "复盘写 3,100.50，而数据是 3100.5，两者一致",
		"无不一致之处。", "无任何数字与数据不符", "未见编造", "没有数据中找不到的数字", "I checked the report for mismatches.",
		"No mismatch.", "I checked for discrepancies and found none.", "I didn't find any inconsistency.", "Mismatches: 0", "Nothing is wrong.",
	} {
		expect(t, finding, Verdict(finding+"\nPASS"), "")
	}
}
