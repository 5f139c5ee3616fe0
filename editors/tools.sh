# Sourced by test scripts. `conda_tool PROGRAM [PACKAGE]` puts a program from conda-forge on PATH, installing it once.
conda_tool() {
  local prefix="${HLSL_LS_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/hlsl-ls-tools}/$1"
  if [ ! -x "$prefix/bin/$1" ]; then
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "${2:-$1}"
  fi
  PATH="$prefix/bin:$PATH"
}

command -v hlsl-ls >/dev/null || { echo "hlsl-ls is not on PATH" >&2; exit 1; }
