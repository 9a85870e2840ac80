title: The fernpost Python library and its releases
language: en
services:
  index: {host: index.fernpost.example, kind: packages}
  tracker: {host: tracker.fernpost.example, kind: tickets}
mcp_servers:
  plugins: {script: tools.py}
  codescope: {script: tools.py}
