FROM python:3.11-slim-bookworm
WORKDIR /app
COPY orders.csv shop.conf ./
COPY skills /root/.claude/skills
COPY skills /root/.agents/skills
