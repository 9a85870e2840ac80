FROM python:3.11-slim-bookworm
WORKDIR /root
COPY routeplan /root/routeplan
COPY skills /root/.claude/skills
COPY skills /root/.agents/skills
