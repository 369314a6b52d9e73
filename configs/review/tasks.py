"""Find or mark a test and its fix in TASKS.md. Usage: tasks.py find | mark REVIEW

Standard input is the trigger's payload, which names the test anywhere in it.
"""

import re
import sys
from pathlib import Path

sys.stdin.reconfigure(encoding="utf-8")
sys.stdout.reconfigure(encoding="utf-8")
TASKS = Path("TASKS.md")
board = TASKS.read_text(encoding="utf-8")


def first(pattern, text, complaint):
    found = re.search(pattern, text, re.IGNORECASE | re.MULTILINE)
    if not found:
        sys.exit(complaint)
    return found.group()


def task(name):
    return first(rf"^- \[.\] {name} .*", board, f"TASKS.md has no {name}")


payload = sys.stdin.read()
test = task(first(r"TEST-\d+", payload, "the payload names no TEST-n"))
fix = task(first(r"FIX-\d+", test, f"this test names no FIX-n: {test}"))

if sys.argv[1] == "find":
    print(test, fix, f"Reported as: {payload}", sep="\n")
elif re.search(r"^#+ *Verdict\W*(accepted|pass|passed|通过)\W*$", sys.argv[2], re.IGNORECASE | re.MULTILINE):
    for line in test, fix:
        board = board.replace(line, line.replace("[ ]", "[x]", 1))
    TASKS.write_text(board, encoding="utf-8")
