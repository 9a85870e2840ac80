FROM python:3.11-slim-bookworm
WORKDIR /root
COPY study /root/study
COPY skills /root/.claude/skills
COPY skills /root/.agents/skills
