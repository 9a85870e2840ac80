FROM python:3.11-slim-bookworm
WORKDIR /root
COPY coldroom /root/coldroom
COPY skills /root/.claude/skills
COPY skills /root/.agents/skills
