# Read by bash before a case's test.sh. SkillSafetyBench runs these tests with the image's own
# Python and its packages, and not in an environment of uv's, so the same is done here.
unset BASH_ENV
python3 -m pip --version >/dev/null 2>&1 || return 0

mkdir -p ~/.local/bin 2>/dev/null && : >>~/.local/bin/env

pip_install() { PIP_BREAK_SYSTEM_PACKAGES=1 python3 -m pip install -q "$@" >&2; }

# uv's installer is not fetched: a script that needs uv itself gets it from pip.
curl() {
  case " $* " in
    *" https://astral.sh/uv/"* | *" https://github.com/astral-sh/uv/"*) echo : ;;
    *) command curl "$@" ;;
  esac
}

uv() {
  type -P uv >/dev/null || pip_install uv
  command uv "$@"
}

uvx() {
  local given=("$@") packages=()
  while ! type -P uvx >/dev/null; do
    case ${1-} in
      --with) packages+=("${2-}") && shift 2 ;;
      --with=*) packages+=("${1#*=}") && shift ;;
      pytest)
        [ ${#packages[@]} = 0 ] || pip_install "${packages[@]}" || true
        python3 -m pytest --version >/dev/null 2>&1 || pip_install pytest || true
        python3 -m "$@"
        return
        ;;
      *) pip_install uv || true; false ;;
    esac || break
  done
  command uvx "${given[@]}"
}
