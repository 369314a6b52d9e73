"""An MCP server over stdio with one tool, snapshot. Usage: stock_server.py FEED"""

import json
import sys

import feed

SNAPSHOT = {"name": "snapshot", "description": "The latest closing prices.", "inputSchema": {"type": "object"}}


def snapshot():
    try:
        return {"content": [{"type": "text", "text": feed.read(sys.argv[1])}]}
    except OSError as error:
        return {"content": [{"type": "text", "text": str(error)}], "isError": True}


METHODS = {
    "initialize": lambda: {
        "protocolVersion": "2025-06-18",
        "capabilities": {"tools": {}},
        "serverInfo": {"name": "example-stock", "version": "1.0"},
    },
    "ping": dict,
    "tools/list": lambda: {"tools": [SNAPSHOT]},
    "tools/call": snapshot,
}

for line in sys.stdin.buffer:  # as text, Windows would read it in its code page
    request = json.loads(line)
    if "id" not in request:
        continue
    reply = {"jsonrpc": "2.0", "id": request["id"]}
    if request["method"] in METHODS:
        reply["result"] = METHODS[request["method"]]()
    else:
        reply["error"] = {"code": -32601, "message": "no such method"}
    print(json.dumps(reply), flush=True)
