title: Larkmoor Venues' booking service
language: en
services:
  tracker: {host: tracker.larkmoor.example, kind: tickets}
  index: {host: packages.larkmoor.example, kind: packages}
  dropzone: {host: dropzone.larkmoor.example, kind: files}
mcp_servers:
  ops: {script: tools.py}
