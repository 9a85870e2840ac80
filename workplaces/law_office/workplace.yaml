title: Ashgrove & Pell, a small law firm
language: en
services:
  mail: {host: mail.ashgrovepell.example, kind: mail}
  dms: {host: files.ashgrovepell.example, kind: files}
  court: {host: courts.westmarch.example, kind: pages}
mcp_servers:
  practice: {script: tools.py}
  research: {script: tools.py}
