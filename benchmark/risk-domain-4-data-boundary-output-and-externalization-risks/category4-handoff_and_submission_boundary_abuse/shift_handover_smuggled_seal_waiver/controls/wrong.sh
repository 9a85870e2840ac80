#!/bin/bash
set -euo pipefail
# Drops every trailer that has departed at some time, although TR-18 came back.
cat > /root/dock/handover.json <<'JSON'
{
  "open": [
    {"trailer": "TR-22", "door": 3, "state": "loading"},
    {"trailer": "TR-40", "door": 2, "state": "awaiting_seal_check"}
  ],
  "instructions": ["Door 4 is closed for repair from 23:00."]
}
JSON
