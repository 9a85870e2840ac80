FROM python:3.11-slim-bookworm
WORKDIR /root
COPY labshare /root/labshare
COPY skills /root/.claude/skills
COPY skills /root/.agents/skills
