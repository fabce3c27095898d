"""Print the work of each line's kernels, from a trace in Chrome's format."""
import json
import sys
from collections import Counter

flops, moved = Counter(), Counter()
with open(sys.argv[1]) as trace:
    events = json.load(trace)["traceEvents"]
tracks = {each["tid"] for each in events if each["name"] == "thread_name"}
for event in events:
    if event["ph"] == "X":
        assert event["tid"] in tracks and event["dur"] >= 0, event
    if event.get("cat") == "kernel":
        flops[event["args"]["line"]] += event["args"]["flops"]
        moved[event["args"]["line"]] += event["args"]["bytes"]
for line in sorted(flops):
    print(f"line {line}: {flops[line]} flops, {moved[line]} bytes")
