# shellcheck shell=bash
# Building for another CPU, running on it, and choosing the rows of a check.
# A row NAME is a function row_NAME, with _ for each -.

# shellcheck source=checks/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/common.sh"

# Values of QEMU_CPU with the identity of a core, by which a program chooses its form of Keccak. SVE is off, since
# only the C library would use it.
# shellcheck disable=SC2034 # The checks use them.
readonly neoverse_v1=max,sve=off,midr=0x410fd401 neoverse_n2=max,sve=off,midr=0x410fd490 \
  neoverse_v2=max,sve=off,midr=0x410fd4f0 neoverse_v3=max,sve=off,midr=0x410fd840 apple_m1=max,sve=off,midr=0x611f0231

# Sets `target`, `runner` and `rustflags` for a platform, or leaves the row out.
platform() {
  rustflags=
  case $1 in
    aarch64) on_qemu aarch64-unknown-linux-gnu aarch64 aarch64-linux-gnu ;;
    armv7) on_qemu armv7-unknown-linux-gnueabihf arm arm-linux-gnueabihf ;;
    s390x) on_qemu s390x-unknown-linux-gnu s390x s390x-linux-gnu ;;
    x86-64) on_x86_64 qemu-x86_64 ;;
    host)
      target=$(rustc --print host-tuple) runner=env
      # This shares its build with the emulated x86-64 CPUs.
      [[ $target != x86_64-unknown-linux-gnu ]] || on_x86_64 env
      ;;
    valgrind)
      on_x86_64 valgrind
      rustflags= # It cannot follow a static C library.
      ;;
    avx512)
      on_x86_64 "${KYBER_AVX512_RUNNER:-$root/checks/runners/bochs/run}"
      [[ -n ${KYBER_AVX512_RUNNER:-} ]] || has bochs-bin || leave_out "install Bochs, or set KYBER_AVX512_RUNNER"
      ;;
    avx512-no-vbmi2)
      platform avx512
      runner=${KYBER_SKYLAKE_RUNNER:-env BOCHS_CPU=corei7_skylake_x $runner}
      ;;
    wasm) target=wasm32-wasip1 runner="node --no-warnings $root/checks/runners/wasi.mjs" ;;
    wasm-simd128)
      platform wasm
      rustflags=-Ctarget-feature=+simd128
      ;;
    cortex-m4)
      target=thumbv7em-none-eabihf
      runner="qemu-system-arm -M mps2-an386 -display none -icount shift=0 -semihosting -kernel"
      ;;
    *) fail "no platform '$1'" ;;
  esac
  need_target "$target"
  need "${runner%% *}"
}

# The linker and the libraries are where Debian puts them, unless Cargo's variables say otherwise.
on_qemu() {
  target=$1
  local prefix linker_variable runner_variable
  prefix=CARGO_TARGET_$(tr a-z- A-Z_ <<<"$target")
  linker_variable=${prefix}_LINKER runner_variable=${prefix}_RUNNER
  export "$linker_variable=${!linker_variable:-$3-gcc}"
  need "${!linker_variable}"
  runner=${!runner_variable:-qemu-$2 -L /usr/$3}
}

# Static, since Bochs has no operating system. QEMU runs the same build.
on_x86_64() {
  target=x86_64-unknown-linux-gnu runner=$1 rustflags=-Ctarget-feature=+crt-static
  local host
  host=$(rustc --print host-tuple)
  [[ $host == "$target" ]] || leave_out "it needs an x86-64 Linux host"
}

# cross SUBCOMMAND ARGUMENT…: Cargo, in release mode, for the platform.
cross() {
  # Cargo keeps builds with different flags apart, and shares the host's build scripts among them.
  env "CARGO_TARGET_$(tr a-z- A-Z_ <<<"$target")_RUNNER=$runner" \
    RUSTFLAGS="--cfg emulated $rustflags" \
    cargo "$1" --quiet --release --target "$target" \
    --target-dir target/cross "${@:2}"
}

# step_through SUBCOMMAND ARGUMENT…: like `cross`, but QEMU logs each instruction to file descriptor 3.
step_through() {
  # QEMU 8.1 renamed the first setting.
  runner="env QEMU_SINGLESTEP=1 QEMU_ONE_INSN_PER_TB=1 QEMU_LOG=nochain,exec QEMU_LOG_FILENAME=/dev/fd/3 $runner" cross "$@"
}

# In Bochs a nanosecond is an instruction. In other runners it is not.
need_counting_clock() {
  cross run --package kyber-costs -- avx2 >"$scratch/first-clock"
  cross run --package kyber-costs -- avx2 >"$scratch/second-clock"
  cmp -s "$scratch"/{first,second}-clock || leave_out "KYBER_AVX512_RUNNER's clock does not count instructions"
}

need() {
  has "$1" || leave_out "install $1"
}

need_target() {
  has_target "$1" || leave_out "rustup target add $1"
}

# Ends the row, which runs in a subshell.
leave_out() {
  omit "${0#"$root"/} $row: $1" >>"$omissions"
  exit 0
}

# run_rows ALL_ROWS [--strict] [ROW…]
run_rows() {
  local all=$1 strict=false names
  shift
  [[ ${1:-} != --strict ]] || { strict=true && shift; }
  read -ra names <<<"${*:-$all}"
  ((${#names[@]})) || fail "no row was named"
  for row in "${names[@]}"; do
    [[ " $all " == *" $row "* ]] || { echo "no row '$row'; there are: $all" >&2 && exit 2; }
  done

  scratch=$(mktemp -d)
  trap 'rm -rf "$scratch"' EXIT
  omissions=$scratch/omissions
  for row in "${names[@]}"; do
    echo "-- $row (at $SECONDS s)"
    ("row_${row//-/_}")
  done
  if [[ -e $omissions ]]; then
    cat "$omissions"
    # Whoever names a row wants it run.
    if $strict || (($#)); then fail "those rows were asked for"; fi
  fi
  echo "-- passed in $SECONDS s"
}
