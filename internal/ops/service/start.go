package service

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"time"

	"wegate/internal/agent"
	"wegate/internal/daemon"
	"wegate/internal/util/i18n"
	"wegate/internal/util/proc"
)

const (
	// proofTimeout is above the time that doctor gives its checks.
	proofTimeout = 5 * time.Minute
	maxProofText = 1 << 20
	// answerTimeout is how long a gateway that was started is waited for.
	answerTimeout = 15 * time.Second
)

// Prove runs the service's own binary, in the service's environment, to see
// that it can load the config, read the store and start the agents. It leaves a
// running gateway alone.
func (s Service) Prove(ctx context.Context) error {
	d, err := s.Definition()
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, proofTimeout)
	defer cancel()
	launch := agent.Launch{Command: []string{d.Program, "doctor", "--can-start"}, Env: s.Environment(ctx, d), Dir: filepath.Dir(s.File())}
	result, err := proc.Run(ctx, launch, "", maxProofText)
	switch findings := strings.TrimSpace(string(result.Stdout)); {
	case err == nil:
		return nil
	case errors.Is(err, agent.ErrNotFound):
		return i18n.Errorf(sayBinaryMissing, d.Program)
	case findings != "":
		return i18n.Errorf(sayWouldNotWork, d.Program, findings)
	}
	return i18n.Errorf(sayDoesNotRun, d.Program, err)
}

// Start starts the service, and returns its gateway's status. That is not
// Running if the gateway has neither answered nor failed in good time.
func (s Service) Start(ctx context.Context) (daemon.Status, error) {
	return s.launch(ctx, s.manager.start)
}

// Restart is Start after a stop. Call Prove first.
func (s Service) Restart(ctx context.Context) (daemon.Status, error) {
	return s.launch(ctx, s.manager.restart)
}

func (s Service) launch(ctx context.Context, action func(context.Context) error) (status daemon.Status, err error) {
	d, err := s.Definition()
	if err != nil {
		return status, err
	}
	if state := s.manager.state(ctx); state == Stopped || state == Failing {
		if other := gatewayOf(ctx, d); other.Running {
			return status, i18n.Errorf(sayOtherGateway, other.PID)
		}
	}
	if err := action(ctx); err != nil {
		return status, err
	}
	settled := await(ctx, answerTimeout, func(ctx context.Context) bool {
		status = gatewayOf(ctx, d)
		return status.Running || s.manager.state(ctx) == Failing
	})
	if settled && !status.Running {
		return status, i18n.Errorf(sayFailedAtStart)
	}
	return status, ctx.Err()
}

// gatewayOf returns the status of the gateway in d's home, or the zero Status.
func gatewayOf(ctx context.Context, d Definition) daemon.Status {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	status, _ := daemon.StatusRoute.Call(ctx, daemon.Socket(d.Home()), daemon.StatusRequest{})
	return status
}

var (
	sayBinaryMissing = i18n.Phrase{
		ZH: "服务的程序 %s 不存在或无法执行：请把它放回去，或者重新运行 `wegate service install`",
		EN: "the service's binary %s is missing or not executable: put it back, or run `wegate service install` again",
	}
	sayWouldNotWork = i18n.Phrase{ZH: "%s 作为服务无法正常工作：\n\n%s", EN: "%s would not work as the service:\n\n%s"}
	sayDoesNotRun   = i18n.Phrase{ZH: "%s 无法运行（%w）：请重新安装 wegate", EN: "%s does not run (%w): reinstall wegate"}
	sayOtherGateway = i18n.Phrase{
		ZH: "服务之外已经有一个网关在运行（进程 %d）：请先停掉它",
		EN: "a gateway is already running outside the service (process %d): stop that one first",
	}
	sayFailedAtStart = i18n.Phrase{
		ZH: "服务启动后出错了：原因见 `wegate service logs` 和 `wegate doctor`",
		EN: "the service was started, and has failed: `wegate service logs` and `wegate doctor` say why",
	}
)
