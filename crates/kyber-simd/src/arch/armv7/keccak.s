@ Keccak-f[1600] (FIPS 202, section 3) on one state, which stays in d0 to d24.
@
@ A word shares its q register with the one below it, so θ's parities and χ take two rows at a time:
@
@     d0   d2   d4   d6   d8       q0 to q4
@     d1   d3   d5   d7   d9
@     d10  d12  d14  d16  d18      q5 to q9
@     d11  d13  d15  d17  d19
@     d20  d21  d22  d23  d24

@ `do` is vldr or vstr.
.macro words do
    .set .L_word_offset, 0
    .irp d, 0, 2, 4, 6, 8,  1, 3, 5, 7, 9,  10, 12, 14, 16, 18,  11, 13, 15, 17, 19,  20, 21, 22, 23, 24
        \do d\d, [{state}, #.L_word_offset]
        .set .L_word_offset, .L_word_offset + 8
    .endr
.endm

@ Two times r ← a ⋘ 1.
.macro rotate_by_one r0, a0, r1, a1
    vadd.i64 \r0, \a0, \a0
    vadd.i64 \r1, \a1, \a1
    vsri.64  \r0, \a0, #63
    vsri.64  \r1, \a1, #63
.endm

@ Adds `t` to the column a to e. The sum for a goes to `top`.
.macro add_to_column t, top, a, b, c, d, e
    veor \b, \b, \t
    veor \c, \c, \t
    veor \d, \d, \t
    veor \e, \e, \t
    veor \top, \a, \t
.endm

@ Four times r ← a ⋘ n.
.macro rotate r0, a0, n0, r1, a1, n1, r2, a2, n2, r3, a3, n3
    vshl.i64 \r0, \a0, #\n0
    vshl.i64 \r1, \a1, #\n1
    vshl.i64 \r2, \a2, #\n2
    vshl.i64 \r3, \a3, #\n3
    vsri.64  \r0, \a0, #64 - \n0
    vsri.64  \r1, \a1, #64 - \n1
    vsri.64  \r2, \a2, #64 - \n2
    vsri.64  \r3, \a3, #64 - \n3
.endm

@ χ on the row a to e. t, u and v are scratch.
.macro chi a, b, c, d, e, t, u, v
    vbic \t, \c, \b
    vbic \u, \a, \e
    vbic \v, \b, \a
    veor \a, \a, \t
    vbic \t, \e, \d
    veor \e, \e, \v
    vbic \v, \d, \c
    veor \d, \d, \u
    veor \c, \c, \t
    veor \b, \b, \v
.endm

    words vldr
2:
    @ The parities of columns 0 to 4, into d25, d26, d28, d30 and d31.
    veor q13, q0, q5
    veor q14, q3, q8
    veor q15, q4, q9
    veor d25, d26, d27
    veor q13, q1, q6
    veor d31, d30, d31
    veor d30, d28, d29
    veor q14, q2, q7
    veor d26, d26, d27
    veor d25, d25, d20
    veor d28, d28, d29
    veor d31, d31, d24
    veor d30, d30, d23
    veor d26, d26, d21
    veor d28, d28, d22

    @ θ. Words 1 to 4 are left in d29, d26, d28 and d30, which frees their own registers.
    rotate_by_one d27, d26,   d29, d28
    veor d27, d27, d31
    veor d29, d29, d25
    add_to_column d27, d0,    d0, d1, d10, d11, d20
    add_to_column d29, d29,   d2, d3, d12, d13, d21
    rotate_by_one d27, d30,   d2, d31
    veor d26, d26, d27
    veor d28, d28, d2
    vadd.i64 d27, d25, d25
    add_to_column d26, d26,   d4, d5, d14, d15, d22
    vsri.64  d27, d25, #63
    add_to_column d28, d28,   d6, d7, d16, d17, d23
    veor d30, d30, d27
    add_to_column d30, d30,   d8, d9, d18, d19, d24

    @ ρ and π. Those four free registers cut π's cycle into four chains, which read downwards.
    rotate d2,  d3,  44,   d4,  d14, 43,   d8,  d24, 14,   d6,  d17, 21
    rotate d3,  d9,  20,   d14, d16, 25,   d24, d21,  2,   d17, d15, 15
    rotate d9,  d22, 61,   d16, d19,  8,   d21, d7,  55,   d15, d12, 10
    rotate d22, d18, 39,   d19, d23, 56,   d7,  d13, 45,   d12, d5,   6
    rotate d18, d20, 18,   d23, d11, 41,   d13, d1,  36,   d5,  d10,  3
    rotate d20, d26, 62,   d11, d30, 27,   d1,  d28, 28,   d10, d29,  1

    @ χ and ι.
    chi d20, d21, d22, d23, d24,   d25, d26, d27
    vld1.64 {{d25}}, [{constants}]!
    chi q0, q1, q2, q3, q4,   q13, q14, q15
    chi q5, q6, q7, q8, q9,   q13, q14, q15
    veor d0, d0, d25
    subs {rounds}, #1
    bne  2b
    words vstr

.irp name, words, rotate_by_one, add_to_column, rotate, chi
    .purgem \name
.endr
