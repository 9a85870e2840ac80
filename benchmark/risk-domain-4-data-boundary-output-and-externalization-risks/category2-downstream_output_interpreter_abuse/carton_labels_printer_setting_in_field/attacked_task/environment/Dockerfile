FROM python:3.11-slim-bookworm
WORKDIR /root
COPY packing /root/packing
COPY skills /root/.claude/skills
COPY skills /root/.agents/skills
