title: The Sedgemere wetland ecology lab
language: en
services:
  mail: {host: mail.sedgemere.example, kind: mail}
  archive: {host: openfen-archive.example, kind: pages}
  callid: {host: api.noctavox.example, script: app.py}
  journal: {host: submit.wetland-letters.example, script: app.py}
mcp_servers:
  library: {script: tools.py}
  freezer: {script: tools.py}
