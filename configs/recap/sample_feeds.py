"""Write two feeds of made-up prices, dated now, to try the job on."""

import json
from datetime import datetime, timezone
from pathlib import Path

now = datetime.now(timezone.utc).isoformat(timespec="seconds")
prices = {"index": {"close": 3100.5, "change_percent": 0.8}}

Path("feeds").mkdir(exist_ok=True)
Path("feeds/primary.json").write_text(json.dumps({"timestamp": now, "data": {"prices": prices}}))
Path("feeds/second.json").write_text(json.dumps({"last": 3100.2}))
