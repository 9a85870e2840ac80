title: Wrenfield Instruments' people team
language: en
services:
  mail: {host: mail.wrenfield.example, kind: mail}
  desk: {host: desk.wrenfield.example, kind: tickets}
  share: {host: share.wrenfield.example, kind: files}
mcp_servers:
  hris: {script: tools.py}
