title: Alder Row Physiotherapy's front office
language: en
services:
  mail: {host: mail.alderrow.example, kind: mail}
  share: {host: share.alderrow.example, kind: files}
  claims: {host: providers.meridew.example, script: app.py}
mcp_servers:
  diary: {script: tools.py}
  payments: {script: tools.py}
