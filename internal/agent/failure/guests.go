package failure

import (
	"context"
	"errors"
	"time"

	"wegate/internal/agent"
	"wegate/internal/util/i18n"
)

// Unavailable is what a guest is told of a failure that only the owner can mend.
var Unavailable = i18n.Phrase{
	ZH: "助手暂时用不了，不是你这边的问题。请晚些再试；如果一直这样，请联系它的主人。",
	EN: "The assistant is not available just now, through no fault of yours. Try again later; if it lasts, tell its owner.",
}

// ExplainToGuest is Explain for someone who can wait or ask differently, but can
// neither pay nor reach wegate's machine.
func ExplainToGuest(lang i18n.Language, agentName string, err error, loc *time.Location) string {
	if guestCanMend(err) {
		return Explain(lang, agentName, err, loc)
	}
	return lang.Say(Unavailable)
}

func guestCanMend(err error) bool {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return errors.Is(err, agent.ErrSessionLost) || errors.Is(err, agent.ErrTooManySteps) || errors.Is(err, context.DeadlineExceeded)
	}
	passes := e.Class == UsageWindow || e.Class == ContextLength || e.Class.Temporary()
	return e.Cause == Filtered || e.Cause == "" && passes
}
