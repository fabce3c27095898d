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

# Perfetto drops a slice that begins inside another and ends after it.
ends = Counter()
for event in sorted(events, key=lambda each: each.get("ts", 0)):
    if event["ph"] == "X":
        begin = round(event["ts"] * 1000)
        end = begin + round(event["dur"] * 1000)
        assert not begin < ends[event["tid"]] < end, event
        ends[event["tid"]] = max(end, ends[event["tid"]])
