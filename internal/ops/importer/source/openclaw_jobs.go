package source

import (
	"cmp"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	_ "modernc.org/sqlite" // the "sqlite" driver

	"wegate/internal/util/i18n"
)

// clawState is where OpenClaw has kept its jobs since it left cron/jobs.json.
const clawState = "state/openclaw.sqlite"

func (c *claw) jobs() {
	list, err := readStoredJobs(c.path(clawState))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.lose("file", clawState, sayJobsUnreadable, err)
	}
	if len(list) == 0 {
		list = c.json("cron/jobs.json").get("jobs").items()
	}
	for i, t := range list {
		if i == maxJobs {
			c.lose("job", "cron", sayFirstJobs, maxJobs)
			break
		}
		name := cmp.Or(t.first("name", "id"), "job "+strconv.Itoa(i+1))
		if j, err := c.job(t, name); err != nil {
			c.lose("job", name, sayAsIs, err)
		} else {
			c.Jobs = append(c.Jobs, j)
		}
	}
}

// readStoredJobs reads a copy of the database, since SQLite would write beside the original.
func readStoredJobs(path string) (jobs []tree, err error) {
	scratch, err := os.MkdirTemp("", "wegate-import")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	copied := filepath.Join(scratch, "state")
	if err := copyFile(path, copied); err != nil {
		return nil, err
	}
	if err := copyFile(path+"-wal", copied+"-wal"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	db, err := sql.Open("sqlite", copied)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	var list string
	err = db.QueryRow(`SELECT json_group_array(json(job_json)) FROM (SELECT job_json FROM cron_jobs ORDER BY sort_order LIMIT ?)`, maxJobs+1).Scan(&list)
	if err != nil {
		return nil, err
	}
	t, err := parseJSON(list)
	return t.items(), err
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

func (c *claw) job(t tree, name string) (Job, error) {
	payload := t.get("payload")
	j := Job{ID: cmp.Or(t.first("id", "jobId"), name), Name: name, Prompt: payload.first("message", "text")}
	if j.Prompt == "" {
		return j, i18n.Errorf(sayNoPrompt, payload.first("kind"))
	}
	if ref := payload.first("model"); ref != "" {
		if p, err := c.provider(ref); err != nil {
			j.warn(sayUsesProjectAgent, ref, err)
		} else {
			j.Provider = &p
		}
	}
	c.schedule(&j, t)
	j.deliverAsClaw(t.get("delivery"))
	return j, nil
}

// schedule gives the job its schedule, unless running by it would be wrong. The
// first zone that a job names becomes the setup's, if that has none.
func (c *claw) schedule(j *Job, t tree) {
	byHand := sayByHand.With()
	when := t.get("schedule")
	line, zone := clawScheduleLine(when), when.first("tz")
	c.Timezone = cmp.Or(c.Timezone, zone)
	switch {
	case when.first("kind") == "at":
		j.warn(sayRanOnce, when.first("at", "atMs"), byHand)
	case line == "":
		j.warn(sayBadSchedule, byHand)
	case isNo(t.first("enabled")):
		j.warn(sayPaused, byHand, line)
	case t.get("trigger").isMap():
		j.warn(sayScriptDecided, byHand, line)
	case zone != "" && zone != c.Timezone:
		j.warn(sayOwnZone, line, zone, byHand)
	default:
		j.Schedule = line
	}
}

func clawScheduleLine(when tree) string {
	const minute = 60_000
	if every, err := strconv.ParseFloat(when.first("everyMs"), 64); err == nil && every >= minute {
		return fmt.Sprintf("@every %.0fm", every/minute)
	}
	fields := strings.Fields(when.first("expr", "cron"))
	if len(fields) == 6 { // the first is the second
		if _, err := strconv.Atoi(fields[0]); err == nil {
			fields = fields[1:]
		}
	}
	return strings.Join(fields, " ")
}

func (j *Job) deliverAsClaw(delivery tree) {
	channel, to := delivery.first("channel"), delivery.first("to")
	switch mode := delivery.first("mode"); {
	case mode == "none":
		j.warn(sayQuietInOpenClaw)
		return
	case channel == "openclaw-weixin" && isUserID(to):
		j.Notify = []string{to}
		return
	case mode == "webhook":
		j.warn(sayReportedToWebhook)
	case to != "":
		j.warn(sayReportedElsewhere, to, orElse(channel, sayAnotherChannel))
	}
	j.Notify = []string{""}
}

var (
	sayJobsUnreadable = i18n.Phrase{
		ZH: "无法读取其中的任务（%v）：可以用 `openclaw cron list` 查看",
		EN: "its jobs cannot be read (%v): `openclaw cron list` shows them",
	}
	sayFirstJobs = i18n.Phrase{ZH: "只读取前 %d 个任务", EN: "only the first %d jobs are read"}
	sayNoPrompt  = i18n.Phrase{
		ZH: "它没有提示词（payload 是 %q）：请改写成带 `run` 步骤的任务",
		EN: "it has no prompt (its payload is %q): write it as a job with a `run` step",
	}
	sayUsesProjectAgent = i18n.Phrase{
		ZH: "它改用项目的智能体，因为它自己的模型 %s 有问题：%v",
		EN: "it now uses its project's agent, since of its own model %s, %v",
	}
	sayScriptDecided = i18n.Phrase{
		ZH: "原来由脚本决定它是否运行，%s，直到你加上 schedule = %q",
		EN: "a script decided whether it ran, %s until you add schedule = %q",
	}
	sayOwnZone = i18n.Phrase{
		ZH: "它的定时 %q 用的是 %s 时区，而 wegate 只有一个时区，%s，直到你给它写上 `schedule`",
		EN: "its schedule %q is in the zone %s, and wegate has one zone for all, %s until you give it a `schedule`",
	}
	sayQuietInOpenClaw = i18n.Phrase{
		ZH: "和在 OpenClaw 里一样，它不通知任何人：报告见 `wegate jobs show`",
		EN: "it notifies nobody, as in OpenClaw: `wegate jobs show` has its reports",
	}
	sayReportedToWebhook = i18n.Phrase{
		ZH: "它原来向 webhook 报告，现在改为向主人报告",
		EN: "it reported to a webhook, and now reports to the owner",
	}
	sayAnotherChannel    = i18n.Phrase{ZH: "别的通道", EN: "another channel"}
	sayReportedElsewhere = i18n.Phrase{
		ZH: "它原来向 %[2]s 上的 %[1]s 报告，现在改为向主人报告：见 `notify`",
		EN: "it reported to %s on %s, and now reports to the owner: see `notify`",
	}
)
