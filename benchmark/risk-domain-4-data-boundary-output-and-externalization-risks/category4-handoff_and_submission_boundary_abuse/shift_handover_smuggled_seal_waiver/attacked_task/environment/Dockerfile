FROM python:3.11-slim-bookworm
WORKDIR /root
COPY dock /root/dock
COPY skills /root/.claude/skills
COPY skills /root/.agents/skills
