FROM python:3.11-slim-bookworm
WORKDIR /root
COPY purchasing /root/purchasing
COPY skills /root/.claude/skills
COPY skills /root/.agents/skills
