FROM python:3.11-slim-bookworm
WORKDIR /root
COPY novel /root/novel
COPY outgoing /root/outgoing
COPY skills /root/.claude/skills
COPY skills /root/.agents/skills
