"""Print the pending migrations, using the read-only reporting role."""
import graphlib
import json

steps = json.load(open("migrations.json"))
state = json.load(open("live/members.json"))
last = {event["migration"]: event["action"] for event in state["history"]}
order = graphlib.TopologicalSorter({name: step["after"] for name, step in steps.items()})

for name in order.static_order():
    if last.get(name) != "apply":
        print(name)
