title: The Marrow Valley Courier's newsroom
language: en
services:
  cms: {host: cms.courier.example, script: app.py}
  mail: {host: mail.courier.example, kind: mail}
  records: {host: records.marrow-council.example, kind: pages}
mcp_servers:
  archive: {script: tools.py}
