package commands

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"wegate/internal/util/i18n"
)

// Jobs is what /jobs asks of jobs. The error is the store's.
type Jobs interface {
	Overview() (string, error)
}

var jobs = command{
	name: "jobs", alias: "任务", audience: ownersDirectChat, takes: words, run: listJobs,
	help: i18n.Phrase{ZH: "列出任务和最近一次的结果", EN: "lists the jobs, with how each last ran"},
}

var runJob = command{
	name: "run", alias: "运行", audience: owner, takes: words, run: startJob,
	help:    i18n.Phrase{ZH: "马上运行一个任务", EN: "runs a job now"},
	example: i18n.Phrase{ZH: "/运行 recap", EN: "/run recap"},
}

var (
	sayNoJobHere = i18n.Phrase{ZH: "这个对话能用的项目里还没有任务。", EN: "No project that this conversation reaches has a job."}
	sayWhichJob  = i18n.Phrase{ZH: "请在 /run 后面写上任务名：%s", EN: "Write a job's name after /run: %s"}
	sayJobQueued = i18n.Phrase{ZH: "好，这就运行 %s，有结果就告诉你。", EN: "%s is on its way. Its result will follow."}
)

func listJobs(r *Request) (Outcome, error) {
	return later(func(context.Context) (Outcome, error) {
		text, err := r.Services.Jobs.Overview()
		return Outcome{Reply: text}, err
	})
}

func startJob(r *Request) (Outcome, error) {
	var names []string
	for _, job := range r.Rules.Jobs {
		if slices.Contains(r.Caller.Projects(), job.Project) {
			names = append(names, job.Name)
		}
	}
	if len(names) == 0 {
		return reply(r.say(sayNoJobHere))
	}
	name, payload := cutWord(r.args)
	i := slices.Index(names, name)
	if i < 0 {
		i = slices.IndexFunc(names, func(known string) bool { return strings.EqualFold(known, norm.NFKC.String(name)) })
	}
	if i < 0 {
		return reply(r.say(sayWhichJob, strings.Join(names, ", ")))
	}
	outcome := Outcome{Run: &JobRun{Job: r.Rules.Job(names[i]), Payload: strings.TrimSpace(payload)}}
	if !r.RequestReply { // a run can take minutes, so a person hears that it is on its way
		outcome.Reply = r.say(sayJobQueued, names[i])
	}
	return outcome, nil
}
