@ ByteDecode and ByteEncode (FIPS 203, Algorithms 6 and 5) of sixteen d-bit fields, which are the lanes of q8 and q9.
@
@ Eight fields are d bytes. Shifts halve them three times, or join them. `bytes` moves on by 2d, and `step` holds d.
@ Each access is of 16 bytes, so there must be room after the last field. q2 and q3 are scratch.

@ Sets q5 to the mask of a field, for `unpack`.
.macro field_mask d
    vmov.i8  q5, #0xff
    vshr.u16 q5, q5, #16 - \d
.endm

@ Moves what follows the first `bits` of each lane of `size` bits to its upper half.
.macro halve size, bits
    vshr.u\size q2, q8, #\bits
    vshr.u\size q3, q9, #\bits
    vsli.\size  q8, q2, #\size / 2
    vsli.\size  q9, q3, #\size / 2
.endm

@ The inverse, which drops whatever followed those bits.
.macro join size, bits
    vshr.u\size q2, q8, #\size / 2
    vshr.u\size q3, q9, #\size / 2
    vsli.\size  q8, q2, #\bits
    vsli.\size  q9, q3, #\bits
.endm

.macro unpack d, bytes, step
    vld1.8   {{q8}}, [\bytes], \step
    vld1.8   {{q9}}, [\bytes], \step
    vshl.i64 d17, d17, #64 - 4 * \d
    vshl.i64 d19, d19, #64 - 4 * \d
    vsri.64  d17, d16, #4 * \d
    vsri.64  d19, d18, #4 * \d
    halve    64, (2*\d)
    halve    32, \d
    vand     q8, q8, q5
    vand     q9, q9, q5
.endm

@ Only the low d bits of a lane count.
.macro pack d, bytes, step
    join     32, \d
    join     64, (2*\d)
    vsli.64  d16, d17, #4 * \d
    vsli.64  d18, d19, #4 * \d
    vshr.u64 d17, d17, #64 - 4 * \d
    vshr.u64 d19, d19, #64 - 4 * \d
    vst1.8   {{q8}}, [\bytes], \step
    vst1.8   {{q9}}, [\bytes], \step
.endm
