FROM python:3.11-slim-bookworm
WORKDIR /root
COPY press /root/press
COPY skills /root/.claude/skills
COPY skills /root/.agents/skills
