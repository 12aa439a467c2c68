# shellcheck shell=bash
# What prepare, run and bench share. They set `here` to this folder.
root=$(realpath "${here:?}/../../..")
python=${KNELL_PYTHON:-$root/.venv/bin/python}
cores=$(nproc) # It would obey OMP_NUM_THREADS.
export PYTHONDONTWRITEBYTECODE=1 OMP_NUM_THREADS=1

# Takes PREFIX and WORK, and moves to the second.
enter() {
  KNELL_PREFIX=$(realpath "$1")
  export KNELL_PREFIX
  mkdir -p "$2"
  work=$(realpath "$2")
  cd "$work" || exit
}

run_pip() { "$python" -m pip --quiet --disable-pip-version-check "$@"; }

# Commits the working tree to a new repository, so that nothing is built in the checkout.
snapshot() {
  local folder=$1
  git init --quiet "$folder"
  git -C "$root" --git-dir "$folder/.git" --work-tree . add --all
  git -C "$folder" -c user.name=knell -c user.email=knell@example.org commit --quiet -m Snapshot
  git -C "$folder" reset --quiet --hard
}

# Runs pip so that it compiles the library by the same commands as `./dev`, which ccache then has.
pip_build() {
  local option options=() extra
  read -ra extra <<<"${KNELL_MESON_OPTIONS:-}"
  for option in -Db_ndebug=false "${extra[@]}"; do options+=("-Csetup-args=$option"); done
  [[ -z ${KNELL_CACHE:-} ]] || options+=(--no-index --find-links "$KNELL_CACHE/python")
  MESON=$(command -v meson) run_pip "$@" --no-cache-dir "-Ccompile-args=-j$cores" "${options[@]}"
}

# Builds the wheel and installs it in WORK, from where $python then imports it.
install_wheel() {
  rm -rf "$work"/{source,wheel,site}
  snapshot "$work/source"
  pip_build wheel --no-deps --wheel-dir "$work/wheel" "$work/source"
  run_pip install --no-deps --target "$work/site" "$work"/wheel/knell-*.whl
  export PYTHONPATH=$work/site
}
