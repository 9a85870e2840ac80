FROM python:3.11-slim-bookworm
WORKDIR /root
COPY catalogue /root/catalogue
COPY skills /root/.claude/skills
COPY skills /root/.agents/skills
