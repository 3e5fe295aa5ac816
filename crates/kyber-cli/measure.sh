#!/usr/bin/env bash
# Measures the command on files of many records: time, gain from a second thread, and peak memory.
# It needs GNU time, and 3 KB a record in TMPDIR. Each time is the best of ROUNDS runs.
#
#   cargo build --release -p kyber-cli && crates/kyber-cli/measure.sh [RECORDS [ROUNDS]]
set -euo pipefail
records=${1:-1000000} rounds=${2:-3}
kyber=$(realpath "$(dirname "$0")/../../target/release/kyber")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

# measure TITLE OUTPUTS ARGUMENT...
measure() {
  local title=$1 outputs round threads
  read -ra outputs <<<"$2"
  shift 2
  for ((round = 0; round < rounds; round++)); do
    for threads in 1 2; do
      rm -f "${outputs[@]}"
      command time -ao times -f "$threads %e %M" "$kyber" "$@" --threads $threads
    done
  done
  awk -v title="$title" '
    !($1 in best) || $2 < best[$1] { best[$1] = $2 }
    $3 > peak { peak = $3 }
    END { printf "| %s | %.2f | %.2f | %.2f | %.0f |\n", title, best[1], best[2], best[1] / best[2], peak / 1024 }
  ' times
  rm times
}

echo "| $records records | seconds, 1 thread | 2 threads | gain | peak MiB |"
echo '|---|---|---|---|---|'
"$kyber" keygen one
measure keygen 'k.key k.pub' keygen k -n "$records"
measure 'encaps, a key each' 'ct ss' encaps k.pub -o ct --secret ss
measure 'decaps, a key each' received decaps k.key ct --secret received
cmp ss received
rm k.key k.pub
measure 'encaps, one key' 'ct ss' encaps one.pub -n "$records" -o ct --secret ss
measure 'decaps, one key' received decaps one.key ct --secret received
cmp ss received
