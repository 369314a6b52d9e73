"""Has Hermes write a lived-in home, through its own functions.

Usage: python hermes_home.py LOGIN_JSON MODEL_URL
"""
import json
import sys
from pathlib import Path

from hermes_cli import config

login, model_url = json.loads(sys.argv[1]), sys.argv[2]
config.ensure_hermes_home()
home = config.get_hermes_home()

settings = config.load_config()
settings["model"] = {"default": "deepseek-chat", "provider": "deepseek", "base_url": model_url}
settings["fallback_providers"] = [
    {"provider": "nous", "model": "hermes-4"},
    {"provider": "kimi-coding-cn", "model": "kimi-k2"},
]
config.save_config(settings)
config.set_config_value("terminal.cwd", ".")
config.set_config_value("timezone", "Asia/Shanghai")
for name, value in {
    "DEEPSEEK_API_KEY": "sk-secret-key",
    "KIMI_CN_API_KEY": "sk-second-key",
    "WEIXIN_ACCOUNT_ID": login["bot"],
    "WEIXIN_TOKEN": login["token"],
    "WEIXIN_BASE_URL": login["url"],
    "WEIXIN_DM_POLICY": "pairing",
    "WEIXIN_HOME_CHANNEL": login["user"],
}.items():
    config.save_env_value(name, value)

from cron import jobs
from gateway.pairing import PairingStore
from gateway.platforms import weixin
from tools.memory_tool import MemoryStore
from tools.skill_manager_tool import skill_manage
from tools.skills_sync import sync_skills

weixin.save_weixin_account(str(home), account_id=login["bot"], token=login["token"], base_url=login["url"], user_id=login["user"])
weixin._save_sync_buf(str(home), login["bot"], login["cursor"])
weixin.ContextTokenStore(str(home)).set(login["bot"], login["user"], login["reply"])
pairing = PairingStore()
assert pairing.approve_code("weixin", pairing.generate_code("weixin", "mum@im.wechat"))

memory = MemoryStore()
for target, entry in [("user", "住在苏州"), ("memory", "Obsidian 默认 vault 是 ~/GalaxyMe"), ("memory", "周报周五交")]:
    assert memory.add(target, entry)["success"]

assert len(sync_skills(quiet=True)["copied"]) == 2
skill = '---\nname: japanese-learning\ndescription: 用户说“日语学习”或"学习日语"时整理笔记\n---\n\n笔记写入 ~/japanese。\n'
created = json.loads(skill_manage(action="create", name="japanese-learning", category="study", content=skill))
assert created["success"], created

(home / "scripts").mkdir(exist_ok=True)
(home / "scripts" / "prices.sh").write_text("echo close=3120\n")
origin = {"platform": "weixin", "chat_id": login["user"]}
jobs.create_job("Fill in {{title}}", "0 18 * * 1-5", name="recap", origin=origin, script="prices.sh", workdir=str(Path.home() / "stocks"))
jobs.create_job("Check the feed", "every 2h", name="feed", deliver="weixin")
jobs.create_job("Call the bank", "2d", name="bank")
jobs.pause_job(jobs.create_job("Review words", "0 8 * * *", name="words", skills=["japanese-learning"])["id"])
