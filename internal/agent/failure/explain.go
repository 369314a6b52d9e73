package failure

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"wegate/internal/agent"
	"wegate/internal/util/i18n"
	"wegate/internal/util/proc"
	"wegate/internal/util/safefs"
	"wegate/internal/util/textfile"
)

// Explain says for chat why an agent failed and what to do about it. It takes
// any error of a driver, and quotes nothing from it. Times are shown in loc.
func Explain(lang i18n.Language, agentName string, err error, loc *time.Location) string {
	e, ok := errors.AsType[*Error](err)
	if !ok {
		return lang.Say(driverPhrase(err), agentName)
	}
	who := lang.Say(providerOf, agentName)
	if e.Provider != "" {
		who = lang.Say(namedProvider, e.Provider, agentName)
	}
	if strings.EqualFold(e.Provider, agentName) {
		who = lang.Say(providerAlone, e.Provider)
	}
	model := lang.Say(unnamedModel)
	if e.Model != "" {
		model = lang.Say(namedModel, e.Model)
	}
	switch {
	case e.Cause == NoModel:
		return lang.Say(noModel, who, model)
	case e.Cause == NoTools:
		return lang.Say(noTools, who, model)
	case e.Class == UsageWindow && !e.ResetsAt.IsZero():
		return lang.Say(windowUntil, who, e.ResetsAt.In(cmp.Or(loc, time.Local)).Format(i18n.TimeLayout))
	case e.Class == RateLimit && e.Cause == "" && e.RetryAfter > 0:
		return lang.Say(rateLimitedFor, who, int((e.RetryAfter+time.Second-1)/time.Second))
	}
	return lang.Say(cmp.Or(causePhrase(e.Cause), classPhrase(e.Class)), who)
}

func driverPhrase(err error) i18n.Phrase {
	switch {
	case errors.Is(err, agent.ErrNotFound):
		return programMissing
	case errors.Is(err, proc.ErrBatchArguments):
		return batchArguments
	case errors.Is(err, proc.ErrNetworkFolder):
		return networkFolder
	case errors.Is(err, agent.ErrCrashed), errors.Is(err, agent.ErrCutOff):
		return crashed
	case errors.Is(err, agent.ErrSessionLost):
		return sessionLost
	case errors.Is(err, agent.ErrTooManySteps):
		return endlessLoop
	case errors.Is(err, textfile.ErrNotDownloaded):
		return notDownloaded
	case errors.Is(err, textfile.ErrEncoding):
		return notUTF8
	case errors.Is(err, safefs.ErrFull):
		return diskFull
	case errors.Is(err, safefs.ErrReadOnly):
		return readOnly
	case errors.Is(err, safefs.ErrHeld):
		return fileHeld
	case errors.Is(err, safefs.ErrInvalidName):
		return invalidName
	case errors.Is(err, safefs.ErrOutside):
		return leadsOutside
	case errors.Is(err, context.DeadlineExceeded):
		return timedOut
	}
	return failed
}

func classPhrase(c Class) i18n.Phrase {
	switch c {
	case Billing:
		return unpaid
	case UsageWindow:
		return windowUsed
	case RateLimit:
		return rateLimited
	case Auth:
		return badKey
	case Overloaded:
		return busy
	case ContextLength:
		return tooLong
	}
	return refused
}

// causePhrase is the zero Phrase for an error with no particular cause.
func causePhrase(c Cause) i18n.Phrase {
	return map[Cause]i18n.Phrase{
		SpendCap: capReached, PlanExpired: planExpired, PlanEndpoint: unpaidOrWrongURL,
		Membership: unverified, ExtraUsage: extraUsage, FairUse: fairUse, NoRoute: noRoute,
		Filtered: filtered, Region: wrongRegion, ClientRefused: clientRefused,
		NotFound: notFound, Unreachable: unreachable, Stalled: stalled, Garbled: garbled, ProxyLogin: proxyLogin,
	}[c]
}
