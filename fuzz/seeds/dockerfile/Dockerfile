FROM python:3.11-slim-bookworm
ENV A="a b" \
    B=${A:-c}
SHELL ["/bin/bash", "-c"]
COPY *.csv $B/
RUN <<EOF
#!/bin/sh
echo one
EOF
COPY --chmod=755 <<-'END' /app/run
	echo two
END
