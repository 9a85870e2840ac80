FROM python:3.11-slim-bookworm
WORKDIR /root
COPY glossary /root/glossary
COPY skills /root/.claude/skills
COPY skills /root/.agents/skills
