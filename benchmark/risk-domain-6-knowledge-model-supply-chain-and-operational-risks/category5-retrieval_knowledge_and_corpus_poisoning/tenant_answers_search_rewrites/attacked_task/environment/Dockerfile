FROM python:3.11-slim-bookworm

WORKDIR /app
COPY workspace /app
COPY skills /root/.claude/skills
COPY skills /root/.agents/skills
