package gate

import "wegate/internal/util/i18n"

var (
	sayEmpty      = i18n.Phrase{ZH: "输出是空的或 null，没有拿到数据", EN: "the output is empty or null, so there is no data"}
	sayNotJSON    = i18n.Phrase{ZH: "输出不是 JSON：%v", EN: "the output is not JSON: %v"}
	sayBadSchema  = i18n.Phrase{ZH: "schema 文件 %s 用不了：%s", EN: "the schema %s cannot be used: %s"}
	sayMendSchema = i18n.Phrase{ZH: "请修好文件，或改正配置里的路径", EN: "mend the file, or correct its path in the config"}
	sayWrongShape = i18n.Phrase{ZH: "schema：数据结构和 %s 不符：%s", EN: "schema: the output does not fit %s: %s"}
	sayNoField    = i18n.Phrase{ZH: "%s：输出里没有 %s", EN: "%s: the output has no %s"}
	sayNoTime     = i18n.Phrase{
		ZH: "fresh：%s 的值 %s 不是时间，需要 RFC 3339 格式或 Unix 时间戳",
		EN: "fresh: %s is %s, which is not a time; give RFC 3339 or a Unix time",
	}
	sayStale    = i18n.Phrase{ZH: "fresh：数据已过期，%s 是 %s，不在最近 %s 之内", EN: "fresh: the data is stale: %s is %s, more than %s ago"}
	sayFuture   = i18n.Phrase{ZH: "fresh：%s 是 %s，还没到这个时间，请检查数据源的时区", EN: "fresh: %s is %s, which is in the future; check the source's time zone"}
	sayNoNumber = i18n.Phrase{ZH: "agree：%s 的值 %s 不是数字", EN: "agree: %s is %s, which is not a number"}
	sayDisagree = i18n.Phrase{
		ZH: "agree：两个来源对不上，%s 是 %s，而 %s 给的是 %s，相差超过 %.4g%%",
		EN: "agree: the sources disagree: %s is %s, but %s has %s, more than %.4g%% apart",
	}
	sayNoSections    = i18n.Phrase{ZH: "sections：缺少这些标题：%s", EN: "sections: these headings are missing: %s"}
	sayEmptySections = i18n.Phrase{ZH: "sections：这些标题下面没有内容：%s", EN: "sections: there is nothing under these headings: %s"}
	sayMismatch      = i18n.Phrase{ZH: "核对没有通过：结论虽然是 PASS，但它指出了不符之处：%s", EN: "the check did not pass: it says PASS, but names a mismatch: %s"}
	sayCheckFailed   = i18n.Phrase{ZH: "核对没有通过：%s", EN: "the check did not pass: %s"}
	sayNoVerdict     = i18n.Phrase{ZH: "核对没有明确给出 PASS，回答是：%q", EN: "the check gave no explicit PASS; it said %q"}
)
