# shellcheck shell=bash
# What every check starts with. Any failure ends the script, and paths are relative to the repository.
#
# Bash ignores a failure in a function that is called before `&&` or `||`, after `!` or in a condition. It also
# ignores one in `<(…)`, and in a `$(…)` that is not a plain assignment. So no step of a check may stand there.

set -euo pipefail
shopt -s inherit_errexit
cd "$(dirname "${BASH_SOURCE[0]}")/.."
root=$PWD

fail() {
  echo "FAILED: $1" >&2
  exit 1
}

# Names something that was not checked. `.ci/run` collects these lines in the file KYBER_OMISSIONS.
omit() {
  echo "LEFT OUT: $1" | tee -a "${KYBER_OMISSIONS:-/dev/null}"
}

# verdict NAME ARGUMENT…: runs the program in checks/verdicts, built without the flags of the check that asks.
verdict() (
  cd "$root"
  unset RUSTFLAGS CARGO_ENCODED_RUSTFLAGS CARGO_BUILD_TARGET "${!CARGO_PROFILE_@}"
  cargo run --quiet --release --package kyber-verdicts --target-dir target/verdicts -- "$@"
)

# run_tests COMMAND… -- [ARGUMENT…]: runs a `cargo test`, and fails also if one of its filters selects no test.
run_tests() {
  "$@" --format pretty | verdict tests "$@"
}

# forbid PATTERN REASON: fails if a line of the input matches, or if grep itself fails.
forbid() {
  local status=0
  grep -E "$1" >&2 || status=$?
  ((status == 1)) || fail "$2"
}

has() {
  command -v "$1" >/dev/null
}

has_target() {
  local libraries
  libraries=$(rustc --print target-libdir --target "$1") || fail "rustc does not know the target $1"
  [[ -d $libraries ]]
}

# Prints the `rust-version` of a manifest.
rust_version() {
  sed -n 's/^rust-version = "\([0-9.]*\)".*/\1/p' "$1" | grep -m 1 .
}

# Whether the compiler on the PATH is a release of this version, such as 1.89.
is_rust() {
  [[ $(rustc --version) == "rustc $1."* ]]
}

# checks/vectors/fetch puts the published vectors here, unless KYBER_VECTORS names another folder.
vectors=${KYBER_VECTORS:-target/vectors}
[[ $vectors == /* ]] || vectors=$root/$vectors
