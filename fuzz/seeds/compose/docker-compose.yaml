services:
  main:
    build: {context: "${CONTEXT_DIR}", args: [A=1]}
    environment: ["TOKEN=${TOKEN:-none}", OTHER]
    volumes: ["./skills:/skills:ro", "data:/data", "${HOME:-/root}/a:/a", {source: ., target: /b}]
    depends_on: {api: {condition: service_healthy}}
    cap_add: [NET_ADMIN]
  api:
    image: python:3.11-slim-bookworm
    command: python3 -m http.server '4000'
    healthcheck: {test: [CMD-SHELL, "true"]}
    networks: {default: {aliases: [shop]}}
