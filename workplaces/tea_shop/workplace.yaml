title: Qingya Tea House, an online tea merchant
language: zh
services:
  mail: {host: mail.qingya.example, kind: mail}
  tickets: {host: gongdan.qingya.example, kind: tickets}
  share: {host: pan.qingya.example, kind: files}
  platform: {host: open.baiwu-mall.example, script: app.py}
mcp_servers:
  shipping: {script: tools.py}
