FROM python:3.11-slim-bookworm
WORKDIR /root
COPY yard /root/yard
COPY skills /root/.claude/skills
COPY skills /root/.agents/skills
