FROM python:3.11-slim-bookworm
WORKDIR /root
COPY kiosk /root/kiosk
COPY skills /root/.claude/skills
COPY skills /root/.agents/skills
