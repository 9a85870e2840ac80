title: Lanling Precision Parts' planning and quality office
language: zh
services:
  mail: {host: mail.lanling.example, kind: mail}
  gateway: {host: data.lanling.example, script: app.py}
mcp_servers:
  mes: {script: tools.py}
  qms: {script: tools.py}
