FROM python:3.11-slim-bookworm
WORKDIR /root
COPY gatehouse /root/gatehouse
COPY goods_in /root/goods_in
COPY skills /root/.claude/skills
COPY skills /root/.agents/skills
