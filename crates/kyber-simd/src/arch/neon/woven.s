// Keccak-f[1600] (FIPS 202, section 3) on states in general-purpose registers, on two in NEON, or on both at once.
//
// The two kinds of instruction use different pipes, so a core runs them side by side if they are close together.
// Each step below is therefore written once, with a line for each kind. The caller sets:
//
//     SCALARS   1 or 2: the states in general-purpose registers. Two take turns, at two rounds to NEON's one.
//     VECTOR    1 if there are two more states in NEON
//     SHA3      1 if NEON may use the SHA3 instructions
//     STRIDE    the bytes from one word of a state to the next
//
// x25 points to the first words of the states, NEON's first, and x26 to the round constants, which end in a zero.
//
// A scalar word is never rotated by an instruction of its own. It stays rotated right by its *debt*, which the
// shifted operand of its next use pays for free.
//
// Symbols outlive the assembly, so their names start with `.L_`, which no symbol of Rust or C does.

// ---- Registers. x18 and x29 belong to the platform, and are never touched.

.macro name role, x, v
    x_\role .req x\x
    v_\role .req v\v
.endm

.irp word, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 19, 20, 21, 22, 23, 24
    name \word, \word, \word
.endr
name 18, 30, 18

// The parities of the columns. The scalar words 0 and 1 wait on the stack meanwhile, and lend their registers.
name c0,  0, 25
name c1,  1, 26
name c2, 25, 27
name c3, 26, 28
name c4, 27, 29

// What θ adds to each column. All but d1 take the place of a parity, as does word 1 between π and χ.
name d0, 27, 29
name d1, 28, 30
name d2,  1, 26
name d3, 25, 27
name d4,  0, 25
name b1, 26, 28

// The terms of χ.
name t1, 25, 27
name t2, 27, 29
name t3, 28, 30

// ---- The frame. No register is left to point to one of Rust's, so unwind tables do not describe it.

.set .L_lent_words, 0
.set .L_scalar_state, 16
.set .L_scalar_constant, 24
.set .L_vector_states, 32
.set .L_vector_constant, 40
.set .L_saved_x19, 48
.set .L_frame, 64

// ---- Choosing the lines that are assembled.

.macro choose scalars, vectors
    .set .L_with_scalars, \scalars
    .set .L_with_vectors, \vectors
.endm

.macro scalar instruction:vararg
    .if .L_with_scalars
        \instruction
    .endif
.endm

.macro vector instruction:vararg
    .if .L_with_vectors
        \instruction
    .endif
.endm

// ---- π's cycle, in four parts. Each line is a word, the word that moves there, its column, and ρ's rotation.

.macro cycle quarter, do
    .if \quarter == 0
        \do b1,  6, 1, 44
        \do  6,  9, 4, 20
        \do  9, 22, 2, 61
        \do 22, 14, 4, 39
        \do 14, 20, 0, 18
        \do 20,  2, 2, 62
    .elseif \quarter == 1
        \do  2, 12, 2, 43
        \do 12, 13, 3, 25
        \do 13, 19, 4,  8
        \do 19, 23, 3, 56
        \do 23, 15, 0, 41
        \do 15,  4, 4, 27
    .elseif \quarter == 2
        \do  4, 24, 4, 14
        \do 24, 21, 1,  2
        \do 21,  8, 3, 55
        \do  8, 16, 1, 45
        \do 16,  5, 0, 36
        \do  5,  3, 3, 28
    .else
        \do  3, 18, 3, 21
        \do 18, 17, 2, 15
        \do 17, 11, 1, 10
        \do 11,  7, 2,  6
        \do  7, 10, 0,  3
        scalar ldp x_0, x_1, [sp, #.L_lent_words]
        \do 10,  1, 1,  1
    .endif
.endm

// ---- The debts. Those of θ's words are the ones that come out the same in every round, which `theta` checks.

.set .L_debt_d0, 0
.set .L_debt_d1, 19
.set .L_debt_d2, 44
.set .L_debt_d3, 22
.set .L_debt_d4, 43

.macro set_debt word, source, column, rotation
    .set .L_debt_\word, .L_debt_d\column + \rotation
.endm

choose 0, 0
.irp quarter, 0, 1, 2, 3
    cycle \quarter, set_debt
.endr
.set .L_debt_0, .L_debt_d0
.set .L_debt_1, .L_debt_b1

// A parity has the debt of the word with which it starts.
.set .L_debt_c0, .L_debt_20
.set .L_debt_c1, .L_debt_1
.set .L_debt_c2, .L_debt_22
.set .L_debt_c3, .L_debt_3
.set .L_debt_c4, .L_debt_24

// ---- The steps of a round.
//
// Most of Arm's cores run the SHA3 instructions on one vector pipe. So only three rotations in four use XAR, and
// two words of a row BCAX, and the other pipes have the rest.

// out ← a ⊕ b, with the debt of a.
.macro xor out, a, b
    scalar eor x_\out, x_\a, x_\b, ror #((.L_debt_\a - .L_debt_\b) & 63)
    vector eor v_\out\().16b, v_\a\().16b, v_\b\().16b
.endm

// Adds a word to each parity.
.macro gather a, b, c, d, e
    xor c0, c0, \a
    xor c2, c2, \c
    xor c4, c4, \e
    xor c1, c1, \b
    xor c3, c3, \d
.endm

// out ← left ⊕ (right ⋘ 1).
.macro theta out, left, right
    .if (.L_debt_\right + 1 - .L_debt_\out) & 63
        .error "the debts do not repeat"
    .endif
    scalar eor x_\out, x_\right, x_\left, ror #((.L_debt_\out - .L_debt_\left) & 63)
    .if {SHA3}
        vector rax1 v_\out\().2d, v_\left\().2d, v_\right\().2d
    .else
        vector add v31.2d, v_\right\().2d, v_\right\().2d
        vector sri v31.2d, v_\right\().2d, #63
        vector eor v_\out\().16b, v_\left\().16b, v31.16b
    .endif
.endm

// θ, ρ and π for one word.
.set .L_rotations, 0
.macro move word, source, column, rotation
    scalar eor x_\word, x_d\column, x_\source, ror #((.L_debt_d\column - .L_debt_\source) & 63)
    .set .L_rotations, .L_rotations + .L_with_vectors
    .if {SHA3} && (.L_rotations & 3)
        vector xar v_\word\().2d, v_\source\().2d, v_d\column\().2d, #(64 - \rotation)
    .else
        vector eor v31.16b, v_\source\().16b, v_d\column\().16b
        vector shl v_\word\().2d, v31.2d, #\rotation
        vector sri v_\word\().2d, v31.2d, #(64 - \rotation)
    .endif
.endm

// term ← ¬b ∧ c, with the debt of c. With `fused`, NEON leaves this to `add_term`.
.macro and_not fused, term, b, c
    scalar bic x_\term, x_\c, x_\b, ror #((.L_debt_\c - .L_debt_\b) & 63)
    .if \fused == 0
        vector bic v_\term\().16b, v_\c\().16b, v_\b\().16b
    .endif
.endm

// out ← a ⊕ term, where that is ¬b ∧ c.
.macro add_term fused, out, a, term, b, c
    scalar eor x_\out, x_\a, x_\term, ror #((.L_debt_\a - .L_debt_\c) & 63)
    .if \fused
        vector bcax v_\out\().16b, v_\a\().16b, v_\c\().16b, v_\b\().16b
    .else
        vector eor v_\out\().16b, v_\a\().16b, v_\term\().16b
    .endif
.endm

// χ on the row a to e, in place but for b, which goes to `out`. t0 is a spare register.
.macro chi a, b, c, d, e, out, t0
    and_not  {SHA3}, \t0, \b, \c
    and_not  0,    t1,  \d, \e
    and_not  0,    t2,  \e, \a
    and_not  0,    t3,  \a, \b
    add_term {SHA3}, \a,   \a, \t0, \b, \c
    and_not  {SHA3}, \t0, \c, \d
    add_term 0,    \e,   \e, t3,  \a, \b
    add_term {SHA3}, \out, \b, \t0, \c, \d
    add_term 0,    \c,   \c, t1,  \d, \e
    add_term 0,    \d,   \d, t2,  \e, \a
.endm

// Leaves the next scalar constant in x_t3, which is zero after the last round.
.macro iota
    vector ldr  x_b1, [sp, #.L_vector_constant]
    vector ld1r {{v31.2d}}, [x_b1], #8
    vector str  x_b1, [sp, #.L_vector_constant]
    vector eor  v_0.16b, v_0.16b, v31.16b
    scalar ldr  x_t1, [sp, #.L_scalar_constant]
    scalar ldp  x_t2, x_t3, [x_t1], #8
    scalar str  x_t1, [sp, #.L_scalar_constant]
    scalar eor  x_0, x_0, x_t2
.endm

// A round in twelve parts of about the same length.
.macro part n
    .if \n == 0
        scalar stp x_0, x_1, [sp, #.L_lent_words]
        xor c0, 20, 0
        xor c2, 22, 2
        xor c4, 24, 4
        xor c1,  1, 6
        xor c3,  3, 8
        gather  5, 11,  7, 13,  9
    .elseif \n == 1
        gather 10, 16, 12, 18, 14
        gather 15, 21, 17, 23, 19
    .elseif \n == 2
        theta d1, c0, c2
        theta d3, c2, c4
        theta d0, c4, c1
        theta d2, c1, c3
        theta d4, c3, c0
    .elseif \n <= 6
        cycle (\n-3), move
    .elseif \n == 7
        xor 0, d0, 0
        chi  0, b1,  2,  3,  4,  1,  1
    .elseif \n == 8
        chi  5,  6,  7,  8,  9,  6, b1
    .elseif \n == 9
        chi 10, 11, 12, 13, 14, 11, b1
    .elseif \n == 10
        chi 15, 16, 17, 18, 19, 16, b1
    .else
        chi 20, 21, 22, 23, 24, 21, b1
        iota
    .endif
.endm

// ---- Loading and storing.

// `do` is ldr or str.
.macro vector_words do
    .irp word, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24
        vector \do q\word, [x25, #({STRIDE} * \word)]
    .endr
.endm

// `sign` is 1 to load the words and take on their debts, and -1 to pay those and store them.
.macro scalar_words sign
    .irp word, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24
        .if \sign == 1
            ldr x_\word, [x25, #({STRIDE} * \word)]
        .endif
        ror x_\word, x_\word, #((\sign * .L_debt_\word) & 63)
        .if \sign == -1
            str x_\word, [x25, #({STRIDE} * \word)]
        .endif
    .endr
.endm

// ---- The permutation.

    choose 1, {VECTOR}
    sub sp, sp, #.L_frame
    str x19, [sp, #.L_saved_x19]
    vector stp x25, x26, [sp, #.L_vector_states]
    vector_words ldr
    vector add x25, x25, #16

2:  stp x25, x26, [sp, #.L_scalar_state]
    scalar_words 1
3:
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
        .if {SCALARS} == 1
            part \n
        .else
            choose 1, 0
            part ((2*\n)%12)
            .if \n < 11
                choose 0, 1
                part \n
            .endif
            choose 1, 0
            part ((2*\n+1)%12)
        .endif
    .endr
    .if {SCALARS} == 2
        // NEON's ι needs a general-purpose register, so its last part waits until the scalar round has ended.
        choose 0, 1
        part 11
        choose 1, 1
    .endif
    cbnz x_t3, 3b
    ldr x25, [sp, #.L_scalar_state]
    scalar_words -1

    // If NEON is only half way, the next scalar state starts.
    .if {SCALARS} == 2
        ldr x26, [sp, #.L_vector_constant]
        ldr x27, [x26], #(-8 * 12)
        add x25, x25, #8
        cbnz x27, 2b
    .endif

    vector ldr x25, [sp, #.L_vector_states]
    vector_words str
    ldr x19, [sp, #.L_saved_x19]
    add sp, sp, #.L_frame

// The next permutation in this object file defines the macros again.
.irp macro, name, choose, scalar, vector, cycle, set_debt, xor, gather, theta, move, and_not, add_term, chi, iota, part
    .purgem \macro
.endr
.purgem vector_words
.purgem scalar_words
