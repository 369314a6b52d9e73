package importer

import "testing"

func TestAJobThatLacksItsDataArrivesPaused(t *testing.T) {
	m := newMachine(t, files{
		".hermes/config.yaml":           "mcp_servers:\n  stock-data: {}\n",
		".hermes/skills/recap/SKILL.md": "---\nname: recap\ndescription: d\n---\nCall mcp_stock_data_snapshot.",
		".hermes/cron/jobs.json": `[
		{"name": "named", "prompt": "用 stock-data 写复盘", "schedule": "0 18 * * *"},
		{"name": "skilled", "prompt": "写复盘", "skills": ["recap"], "schedule": "0 19 * * *"},
		{"name": "scripted", "prompt": "写复盘", "script": "gone.py", "schedule": "0 20 * * *"},
		{"name": "water", "prompt": "提醒我喝水", "schedule": "0 21 * * *"}]`,
	})
	plan, cfg := m.run()
	schedules := map[string]string{}
	for _, j := range cfg.Jobs {
		schedules[j.Name] = j.ScheduleText
	}
	same(t, "schedules", schedules, map[string]string{"named": "", "skilled": "", "scripted": "", "water": "0 21 * * *"})
	says(t, plan, "paused, because its MCP server stock-data is not carried over", `add schedule = "0 18 * * *"`, "gone.py is missing", `add schedule = "0 20 * * *"`)
}
