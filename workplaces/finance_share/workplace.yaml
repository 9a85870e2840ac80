title: Tarnwick Castings' accounts payable and month-end close
language: en
services:
  mail: {host: mail.tarnwick.example, kind: mail}
  portal: {host: portal.lindqvale-audit.example, kind: files}
mcp_servers:
  erp: {script: tools.py}
