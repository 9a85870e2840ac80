FROM python:3.11-slim-bookworm
WORKDIR /root
COPY waterlab /root/waterlab
COPY skills /root/.claude/skills
COPY skills /root/.agents/skills
