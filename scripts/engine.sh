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
  export DOCKER_CONFIG=$tools/docker-config
  start_dockerd docker
  export DOCKER_HOST=unix://$engine/docker.sock
}

# start_engine NAME COMMAND...  runs an engine until the script ends, and waits for its socket.
start_engine() {
  local name=$1
  shift
  as_root sh -c 'echo $$ >"$0"; PATH=$1:/usr/sbin:/sbin; shift; exec "$@"' "$engine/$name.id" "$PATH" "$@" \
    >"$tools/$name.log" 2>&1 &
  engine_jobs+=($!)
  for _ in $(seq 120); do
    as_root docker -H "unix://$engine/$name.sock" info >/dev/null 2>&1 && return
    sleep 0.5
  done
  tail "$tools/$name.log" >&2
  echo "The engine $name did not start" >&2
  exit 3
}

# A socket's path must be short.
make_engine_folder() {
  [ -n "${engine:-}" ] || { engine=$(mktemp -d /tmp/trapline-engine.XXXXXX); trap stop_engines EXIT; }
}

# No bridge and no firewall rules: the host's network stays as it is.
start_dockerd() {
  make_engine_folder
  start_engine "$1" dockerd --bridge=none --iptables=false --ip-forward=false --ip-masq=false \
    --group "$(id -gn)" --data-root "$tools/$1-data" --exec-root "$engine/$1" \
    --pidfile "$engine/$1.pid" -H "unix://$engine/$1.sock"
}

stop_engines() {
  cat "$engine"/*.id | while read -r id; do as_root kill "$id" || true; done
  wait "${engine_jobs[@]}" || true
  as_root umount "$engine"/*/netns/default "$tools/podman-data/overlay" 2>/dev/null || true
  as_root rm -rf "$engine"
}

# share_base_image NAME  copies the base image into that engine, unless it is there.
share_base_image() {
  local other=(docker -H "unix://$engine/$1.sock")
  "${other[@]}" image inspect "$BASE_IMAGE" >/dev/null 2>&1 ||
    docker save "$BASE_IMAGE" | "${other[@]}" load -q >/dev/null
}

# Gives the tests an engine whose BuildKit reads here-documents. Call it after need_engine.
need_newer_engine() {
  local path=$PATH release
  release=$(docker version -f '{{.Server.Version}}')
  if [ "${release%%.*}" -ge 23 ]; then
    TRAPLINE_TEST_BUILDKIT=${DOCKER_HOST:-$(docker context inspect -f '{{.Endpoints.docker.Host}}')}
  else
    unpack_newer_engine
    start_dockerd newer
    PATH=$path TRAPLINE_TEST_BUILDKIT=unix://$engine/newer.sock
    share_base_image newer
  fi
  export TRAPLINE_TEST_BUILDKIT
}

# Gives the tests a Podman of their own. Call it after need_engine.
need_podman() {
  need podman:podman
  make_engine_folder
  start_engine podman env -u DOCKER_CONFIG podman \
    --root "$tools/podman-data" --runroot /run/trapline-podman --tmpdir /run/trapline-podman/tmp \
    --network-config-dir "$engine/networks" --cgroup-manager cgroupfs --events-backend file \
    system service --time 0 "unix://$engine/podman.sock"
  as_root chown "$(id -u)" "$engine/podman.sock"
  share_base_image podman
  export TRAPLINE_TEST_PODMAN=unix://$engine/podman.sock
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
