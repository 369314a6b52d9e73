"""Print the index's close according to another feed. Usage: second_source.py FEED"""

import json
import sys

import feed

print(json.dumps({"close": json.loads(feed.read(sys.argv[1]))["last"]}))
