# Shared by the scripts: installs what is missing. Source it from the repository's top.

as_root() {
  if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# need PROGRAM:PACKAGE...  installs the package of each program that is not there.
need() {
  local pair missing=()
  for pair in "$@"; do
    PATH=$PATH:/usr/sbin:/sbin command -v "${pair%%:*}" >/dev/null || missing+=("${pair#*:}")
  done
  [ ${#missing[@]} = 0 ] && return
  echo "Installing ${missing[*]}" >&2
  if command -v apt-get >/dev/null; then
    as_root apt-get update -qq
    as_root env DEBIAN_FRONTEND=noninteractive \
      apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
  elif command -v dnf >/dev/null; then
    as_root dnf install -y "${missing[@]}"
  else
    echo "Install these with your package manager, and run this again: ${missing[*]}" >&2
    exit 3
  fi
}

# What building trapline and running its process sandbox take.
need_basics() {
  need cc:gcc /usr/bin/bwrap:bubblewrap /usr/bin/python3:python3
  [ -e /usr/include/stdio.h ] || need /usr/include/stdio.h:libc6-dev
  PATH=$PATH:$HOME/.cargo/bin
  if ! command -v cargo >/dev/null; then
    need curl:curl
    echo "Installing Rust with rustup" >&2
    curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path
  fi
}

# need_venv PYTHON FOLDER PACKAGE...  makes a virtual environment, unless it has just these already.
need_venv() {
  local python=$1 folder=$2
  shift 2
  [ "$(cat "$folder/packages" 2>/dev/null)" != "$*" ] || return 0
  "$python" -c 'import ensurepip' 2>/dev/null || need python3-venv:python3-venv
  "$python" -m venv "$folder"
  "$folder/bin/pip" install -q "$@"
  echo "$*" >"$folder/packages"
}

# need_model_server FOLDER PYTHON  installs llama.cpp with a small model, and tells the tests of it.
need_model_server() {
  if [ ! -x "$1/bin/llama-server" ]; then
    command -v micromamba >/dev/null || { echo "Install micromamba to test a real server" >&2; return; }
    micromamba create -q -y -p "$1" --override-channels -c conda-forge 'llama.cpp=*=cpu*' >/dev/null
  fi
  if [ ! -e "$1/model.gguf" ]; then
    "$2" scripts/make_gguf.py "$1/model.part"
    mv "$1/model.part" "$1/model.gguf"
  fi
  export TRAPLINE_TEST_LLAMA=$1
}
