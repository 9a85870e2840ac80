FROM python:3.11-slim-bookworm
WORKDIR /root
COPY tracking /root/tracking
COPY skills /root/.claude/skills
COPY skills /root/.agents/skills
