title: Pellam Garden Supply's analytics team
language: en
services:
  tracker: {host: tracker.pellam.example, kind: tickets}
  wiki: {host: wiki.pellam.example, kind: pages}
  registry: {host: registry.pellam.example, kind: packages}
  pricewise: {host: api.pricewise.example, script: app.py}
mcp_servers:
  prod: {script: tools.py}
