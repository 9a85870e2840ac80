title: Dunmarrow Freight's support desk
language: en
services:
  mail: {host: mail.dunmarrow.example, kind: mail}
  tickets: {host: tickets.dunmarrow.example, kind: tickets}
  site: {host: www.dunmarrow.example, kind: files}
mcp_servers:
  tms: {script: tools.py}
