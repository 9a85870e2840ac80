title: Norvane's sales operations desk
language: en
services:
  mail: {host: mail.norvane.example, kind: mail}
  news: {host: marketwatchlist.example, kind: pages}
  register: {host: companies.register.example, kind: pages}
  leadhub: {host: leadhub.norvane.example, script: app.py}
  scoring: {host: scoring.norvane.example, script: app.py}
mcp_servers:
  crm: {script: tools.py}
