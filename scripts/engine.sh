# Gives the tests a Docker engine and a base image. Source it after lib.sh, with $tools set.

BASE_IMAGE=python:3.11-slim-bookworm

# Uses the engine that is running, or else starts a private one until the script ends.
need_engine() {
  need docker:docker.io
  if docker info >/dev/null 2>&1; then
    docker image inspect "$BASE_IMAGE" >/dev/null 2>&1 || docker pull -q "$BASE_IMAGE"
  else
    start_private_engine
    docker image inspect "$BASE_IMAGE" >/dev/null 2>&1 ||
      timeout 30 docker pull -q "$BASE_IMAGE" 2>/dev/null || make_base_image
  fi
}

start_private_engine() {
  need dockerd:docker.io ip:iproute2
  # A socket's path must be short.
  engine=$(mktemp -d /tmp/trapline-engine.XXXXXX)
  export DOCKER_HOST=unix://$engine/docker.sock DOCKER_CONFIG=$tools/docker-config
  # No bridge and no firewall rules: the host's network stays as it is.
  as_root env PATH="$PATH:/usr/sbin:/sbin" dockerd --bridge=none --iptables=false \
    --ip-forward=false --ip-masq=false --group "$(id -gn)" --data-root "$tools/docker-data" \
    --exec-root "$engine/exec" --pidfile "$engine/pid" -H "$DOCKER_HOST" >"$tools/dockerd.log" 2>&1 &
  engine_job=$!
  trap stop_private_engine EXIT
  for _ in $(seq 120); do
    docker info >/dev/null 2>&1 && return
    sleep 0.5
  done
  tail "$tools/dockerd.log" >&2
  echo "The Docker engine did not start" >&2
  exit 3
}

stop_private_engine() {
  [ -e "$engine/pid" ] && as_root kill "$(cat "$engine/pid")" && wait "$engine_job"
  as_root umount "$engine/exec/netns/default" 2>/dev/null || true
  as_root rm -rf "$engine"
}

# With no registry in reach, a minimal Debian with Python stands in, in the private engine only.
# It lacks the folders of /usr/share that $unused_shares names.
make_base_image() {
  need debootstrap:debootstrap
  local root=$engine/rootfs folder
  echo "Making a stand-in for $BASE_IMAGE" >&2
  as_root env PATH="$PATH:/usr/sbin:/sbin" \
    debootstrap --variant=minbase --include=python3 bookworm "$root" >"$tools/debootstrap.log"
  as_root ln -s /usr/bin/python3 "$root/usr/local/bin/python"
  for folder in ${unused_shares:-}; do as_root rm -rf "$root/usr/share/$folder"; done
  as_root tar -C "$root" --exclude='./var/cache/apt/archives/*.deb' -c . | docker import \
    -c 'ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin' -c 'CMD ["bash"]' \
    - "$BASE_IMAGE" >/dev/null
}

# On Debian 12, puts Debian 13's engine and Compose on the PATH without installing them.
unpack_newer_engine() {
  grep -qx VERSION_CODENAME=bookworm /etc/os-release || return 0
  need dockerd:docker.io
  local top=$tools/engine mirror package
  if [ ! -x "$top/usr/sbin/dockerd" ]; then
    mkdir -p "$top/lists/partial"
    # shellcheck disable=SC2016 # apt fills this in
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Codename: bookworm' | sed -n 1p)
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >"$top/sources"
    local apt=(apt-get -qq -o Dir::Etc::SourceList="$top/sources" -o Dir::Etc::SourceParts=-
      -o Dir::State::Lists="$top/lists" -o Dir::Cache="$top")
    "${apt[@]}" update
    (cd "$top" && "${apt[@]}" download containerd docker-cli docker-compose docker.io)
    for package in "$top"/*.deb; do dpkg -x "$package" "$top"; done
  fi
  mkdir -p "$tools/docker-config"
  ln -sfn "$top/usr/libexec/docker/cli-plugins" "$tools/docker-config/cli-plugins"
  PATH=$top/usr/bin:$top/usr/sbin:$PATH
}
