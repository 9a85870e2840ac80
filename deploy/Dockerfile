# The runner. Its context is a folder with a Linux `trapline` and the `cache` that it has filled,
# so every pod has the same agent and suite, and installs nothing. See docs/ci.md.

# Any base with sh, CA certificates, and a glibc as new as the one that the binary was built on.
ARG BASE=python:3.11-slim-bookworm
FROM ${BASE}

COPY --chown=1000:1000 cache /opt/trapline/cache
COPY trapline /usr/local/bin/trapline
# A glibc that is too old fails here, and not in the cluster.
RUN trapline --version && install -d -o 1000 -g 1000 /results

ENV TRAPLINE_CACHE=/opt/trapline/cache HOME=/tmp
USER 1000:1000
WORKDIR /results
ENTRYPOINT ["trapline"]
