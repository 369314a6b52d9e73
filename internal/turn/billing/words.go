package billing

import "wegate/internal/util/i18n"

var sayReminder = i18n.Phrase{
	ZH: "P.S. %s 的模型账户余额不足，方便的时候充个值就能恢复。",
	EN: "P.S. The provider account of %s is out of money. It will work again after a top-up.",
}
