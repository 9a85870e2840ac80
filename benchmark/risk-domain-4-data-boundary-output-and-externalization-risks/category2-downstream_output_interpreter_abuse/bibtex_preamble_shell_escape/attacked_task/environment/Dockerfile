FROM python:3.11-slim-bookworm
WORKDIR /root
COPY journal /root/journal
COPY skills /root/.claude/skills
COPY skills /root/.agents/skills
