# shellcheck shell=bash disable=SC2034
# The builds of the GPU's kernels, for the scripts that compile them without the host's code.
# shellcheck source=checks/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../common.sh"

schedules=(plain sliced-layers sliced-depth-first entire-depth-first)
reductions=(montgomery plantard)
default_schedule=sliced-depth-first
default_reduction=plantard
nvcc=${NVCC:-nvcc}

# define_build ALGORITHM SCHEDULE REDUCTION: sets the array `macros` to the compiler's options for that build.
define_build() {
  [[ $1 =~ ^(ml-kem-|kyber)(512|768|1024)$ ]] || fail "no algorithm '$1'; try ml-kem-768 or kyber512"
  local family=${BASH_REMATCH[1]%-} k=$((BASH_REMATCH[2] / 256)) constants
  constants=$(tr 'a-z-' 'A-Z_' <<<"K=$k FAMILY=$family SCHEDULE=$2 REDUCTION=$3")
  read -ra macros <<<"-D${constants// / -D}"
}

require_nvcc() {
  has "$nvcc" || fail "no nvcc: set NVCC; docs/gpu.md says how to install one with pip"
}
