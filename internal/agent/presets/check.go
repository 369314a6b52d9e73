package presets

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"slices"
	"time"

	"wegate/internal/agent"
	"wegate/internal/agent/failure"
	"wegate/internal/config"
	"wegate/internal/util/i18n"
	"wegate/internal/util/proc"
	"wegate/internal/util/redact"
)

const (
	checkTimeout  = 2 * time.Minute
	modelsTimeout = 15 * time.Second
	maxModelList  = 8 << 20
	maxStatus     = 64 << 10 // bytes that are read of an answer to a check
)

var errNoLogin = i18n.Errorf(sayNoLogin)

// Check finds out whether the agent is there, starts and is logged in, as far as
// that can be told without spending tokens. It starts the program in the
// project's folder, unless it is a plain command. An error ends with its remedy.
func (e *Entry) Check(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, checkTimeout)
	defer cancel()
	var err error
	switch e.Type {
	case config.Capture:
	case config.Model:
		_, err = e.askProvider(ctx)
	default:
		err = e.checkProgram(ctx)
	}
	if err != nil {
		return i18n.Errorf(sayOfAgent, e.Name, err)
	}
	return nil
}

func (e *Entry) checkProgram(ctx context.Context) error {
	switch _, err := proc.LookPath(e.launch); {
	case err != nil && e.program.Install != "":
		return i18n.AdviseInBrackets(i18n.Cause(err), sayInstall.With(e.program.Install))
	case err != nil:
		return i18n.AdviseInBrackets(i18n.Cause(err), saySeeCommand.With(e.Name))
	case e.Type == config.Command:
		return nil // running it would be a turn
	}
	a := e.New(nil)
	_, err := a.Open(ctx, agent.Setup{Permissions: agent.ReadOnly})
	_ = a.Close() // which ends the session too
	if err == nil && e.adapter.loggedIn != nil {
		err = e.adapter.loggedIn(ctx, e)
	}
	login := cmp.Or(e.program.Login, e.Command[0])
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errNoLogin), failure.ClassOf(err) == failure.Auth:
		return i18n.Advise(i18n.Cause(err), sayLogIn.With(login, e.Name))
	case e.program.Install != "":
		return i18n.Advise(sayDoesNotStart.With(err), saySetUpAgain.With(login, e.program.Install))
	}
	return i18n.Advise(sayDoesNotStart.With(err), sayDoesNotStartRemedy.With())
}

// run runs the agent's program with other arguments, and returns its output.
func (e *Entry) run(ctx context.Context, args ...string) (string, error) {
	l := e.launch
	l.Command = slices.Concat(e.interactive(), args)
	result, err := proc.Run(ctx, l, "", maxStatus)
	return string(result.Stdout), err
}

// askProvider asks for the list of models, which is free. Not every provider
// has one, so only no answer at all, a refused login or an empty account counts.
func (e *Entry) askProvider(ctx context.Context) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, modelsTimeout)
	defer cancel()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, e.BaseURL+"/models", http.NoBody)
	if err != nil {
		return nil, i18n.Advise(i18n.Cause(err), sayCorrectBaseURL.With())
	}
	if e.APIKey != "" {
		req.Header.Set("Authorization", "Bearer "+e.APIKey)
	}
	for name, value := range e.Headers {
		req.Header.Set(name, value)
	}
	req.Host = cmp.Or(req.Header.Get("Host"), req.Host) // net/http ignores that header
	req.Close = true
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		cause := i18n.Rewrite(err, func(text string) string { return redact.Error(text, e.APIKey) })
		return nil, i18n.Advise(sayProviderSilent.With(cause), sayProviderSilentRemedy.With())
	}
	defer resp.Body.Close()
	body, _ := io.ReadAll(io.LimitReader(resp.Body, maxModelList)) // the status says enough of a cut one
	refusal := failure.FromHTTP(resp.StatusCode, resp.Header, body)
	switch {
	case refusal == nil:
	case refusal.Class == failure.Billing:
		return nil, i18n.Advise(sayProviderUnpaid.With(redact.Error(refusal.Detail, e.APIKey)), sayProviderUnpaidRemedy.With())
	case refusal.Cause == failure.ProxyLogin:
		return nil, i18n.Advise(sayProxyRefused.With(), sayProxyRefusedRemedy.With())
	case resp.StatusCode == http.StatusUnauthorized:
		return nil, i18n.Advise(sayKeyRefused.With(redact.Error(refusal.Detail, e.APIKey)), sayKeyRefusedRemedy.With())
	}
	return body, nil
}
