# Prints the functions whose assembly (*.s) has a divide instruction or calls a division routine, and
# those that divide by a multiple of q, whatever instructions that became.
#
# At opt-level z, and for wasm, LLVM also divides to count the items of a slice. Its own code (*.ll) tells
# those apart: they divide a pointer-sized integer by a constant that is no multiple of q. Such functions
# are only counted, on a last line. A 32-bit length may have been narrowed to 16 bits.

# These divide otherwise, and are given nothing but lengths: of an iterator, base64 text or an ASN.1 tag.
BEGIN {
  only_lengths = "TrustedRandomAccessNoCoerce4size|ZipImpl.*3new|der..tag..Tag"
  only_lengths = only_lengths "|16last_block_start|18base64_len_wrapped|24encapsulated_len_wrapped"
}

FILENAME ~ /\.ll$/ {
  if ($1 == "target" && $2 == "datalayout") pointer = $4 ~ /-p:32:/ ? "i(32|16)" : "i64"
  if ($1 == "define") { name = $0; sub(/^[^@]*@"?/, "", name); sub(/"?\(.*/, "", name) }
  if ($3 ~ /^[su](div|rem)$/) {
    operation = $0
    sub(/, !.*/, "", operation)
    divisor = word[split(operation, word)]
    if (operation ~ (" " pointer " ") && divisor ~ /^[0-9]+$/ && divisor % 3329) of_lengths[name] = 1
    else of_others[name] = 1
    if (divisor ~ /^[0-9]+$/ && divisor % 3329 == 0) divides[name] = 1
  }
  next
}

$1 ~ /^[^.#@].*:$/ { name = substr($1, 1, length($1) - 1) }
# On Arm, level z moves common instructions into numbered functions. They count for their callers.
$1 ~ /^OUTLINED_FUNCTION/ { name = FILENAME name }
$1 ~ /^bl?$/ && $2 ~ /^OUTLINED_FUNCTION/ { calls[name, FILENAME $2] = 1 }
$1 ~ /^(i?div[bwlq]|[su]div([a-z][a-z])?|i(32|64)\.(div|rem)_[su])$/ { divides[name] = 1 }
$1 !~ /^\./ && /__(aeabi_[a-z]*div|u?(div|mod)[a-z]*[sdt]i[34])/ { divides[name] = 1 }

END {
  for (call in calls) {
    split(call, ends, SUBSEP)
    if (ends[2] in divides) { divides[ends[1]] = 1; is_called[ends[2]] = 1 }
  }
  for (name in divides) {
    if (name in is_called) continue
    if (name ~ only_lengths || (name in of_lengths && !(name in of_others))) excused++
    else print name
  }
  print "lengths in " excused + 0 " functions"
}
