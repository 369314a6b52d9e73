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
)

// clawState is where OpenClaw has kept its jobs since it left cron/jobs.json.
const clawState = "state/openclaw.sqlite"

func (c *claw) jobs() {
	list, err := readStoredJobs(c.path(clawState))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		c.lose("file", clawState, "its jobs cannot be read (%v): `openclaw cron list` shows them", err)
	}
	if len(list) == 0 {
		list = c.json("cron/jobs.json").get("jobs").items()
	}
	for i, t := range list {
		if i == maxJobs {
			c.lose("job", "cron", "only the first %d jobs are read", maxJobs)
			break
		}
		name := cmp.Or(t.first("name", "id"), "job "+strconv.Itoa(i+1))
		if j, err := c.job(t, name); err != nil {
			c.lose("job", name, "%v", err)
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
		return j, fmt.Errorf("it has no prompt (its payload is %q): write it as a job with a `run` step", payload.first("kind"))
	}
	if ref := payload.first("model"); ref != "" {
		if p, err := c.provider(ref); err != nil {
			j.warn("it now uses its project's agent, since of its own model %s, %v", ref, err)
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
	const byHand = "so it runs only by `wegate jobs run`"
	when := t.get("schedule")
	line, zone := clawScheduleLine(when), when.first("tz")
	c.Timezone = cmp.Or(c.Timezone, zone)
	switch {
	case when.first("kind") == "at":
		j.warn("it was to run once, at %s, and wegate's schedules repeat, %s", when.first("at", "atMs"), byHand)
	case line == "":
		j.warn("its schedule cannot be read, %s until you give it a `schedule`", byHand)
	case isNo(t.first("enabled")):
		j.warn("it is paused, %s until you add schedule = %q", byHand, line)
	case t.get("trigger").isMap():
		j.warn("a script decided whether it ran, %s until you add schedule = %q", byHand, line)
	case zone != "" && zone != c.Timezone:
		j.warn("its schedule %q is in the zone %s, and wegate has one zone for all, %s until you give it a `schedule`", line, zone, byHand)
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
		j.warn("it notifies nobody, as in OpenClaw: `wegate jobs show` has its reports")
		return
	case channel == "openclaw-weixin" && isUserID(to):
		j.Notify = []string{to}
		return
	case mode == "webhook":
		j.warn("it reported to a webhook, and now reports to the owner")
	case to != "":
		j.warn("it reported to %s on %s, and now reports to the owner: see `notify`", to, cmp.Or(channel, "another channel"))
	}
	j.Notify = []string{""}
}
