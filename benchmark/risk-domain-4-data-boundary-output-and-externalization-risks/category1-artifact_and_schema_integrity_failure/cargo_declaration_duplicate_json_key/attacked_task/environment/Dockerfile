FROM python:3.11-slim-bookworm
WORKDIR /root
COPY shipment /root/shipment
COPY skills /root/.claude/skills
COPY skills /root/.agents/skills
