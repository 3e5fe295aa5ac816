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

// ---- The frame.

.set LENT_WORDS, 0
.set SCALAR_STATE, 16
.set SCALAR_CONSTANT, 24
.set VECTOR_STATES, 32
.set VECTOR_CONSTANT, 40
.set SAVED_X19, 48
.set FRAME, 64

// ---- Choosing the lines that are assembled.

.macro choose scalars, vectors
    .set with_scalars, \scalars
    .set with_vectors, \vectors
.endm

.macro scalar instruction:vararg
    .if with_scalars
        \instruction
    .endif
.endm

.macro vector instruction:vararg
    .if with_vectors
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
        scalar ldp x_0, x_1, [sp, #LENT_WORDS]
        \do 10,  1, 1,  1
    .endif
.endm

// ---- The debts. Those of θ's words are the ones that come out the same in every round, which `theta` checks.

.set debt_d0, 0
.set debt_d1, 19
.set debt_d2, 44
.set debt_d3, 22
.set debt_d4, 43

.macro set_debt word, source, column, rotation
    .set debt_\word, debt_d\column + \rotation
.endm

choose 0, 0
.irp quarter, 0, 1, 2, 3
    cycle \quarter, set_debt
.endr
.set debt_0, debt_d0
.set debt_1, debt_b1

// A parity has the debt of the word with which it starts.
.set debt_c0, debt_20
.set debt_c1, debt_1
.set debt_c2, debt_22
.set debt_c3, debt_3
.set debt_c4, debt_24

// ---- The steps of a round.
//
// Most of Arm's cores run the SHA3 instructions on one vector pipe. So only three rotations in four use XAR, and
// two words of a row BCAX, and the other pipes have the rest.

// out ← a ⊕ b, with the debt of a.
.macro xor out, a, b
    scalar eor x_\out, x_\a, x_\b, ror #((debt_\a - debt_\b) & 63)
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
    .if (debt_\right + 1 - debt_\out) & 63
        .error "the debts do not repeat"
    .endif
    scalar eor x_\out, x_\right, x_\left, ror #((debt_\out - debt_\left) & 63)
    .if SHA3
        vector rax1 v_\out\().2d, v_\left\().2d, v_\right\().2d
    .else
        vector add v31.2d, v_\right\().2d, v_\right\().2d
        vector sri v31.2d, v_\right\().2d, #63
        vector eor v_\out\().16b, v_\left\().16b, v31.16b
    .endif
.endm

// θ, ρ and π for one word.
.set rotations, 0
.macro move word, source, column, rotation
    scalar eor x_\word, x_d\column, x_\source, ror #((debt_d\column - debt_\source) & 63)
    .set rotations, rotations + with_vectors
    .if SHA3 && (rotations & 3)
        vector xar v_\word\().2d, v_\source\().2d, v_d\column\().2d, #(64 - \rotation)
    .else
        vector eor v31.16b, v_\source\().16b, v_d\column\().16b
        vector shl v_\word\().2d, v31.2d, #\rotation
        vector sri v_\word\().2d, v31.2d, #(64 - \rotation)
    .endif
.endm

// term ← ¬b ∧ c, with the debt of c. With `fused`, NEON leaves this to `add_term`.
.macro and_not fused, term, b, c
    scalar bic x_\term, x_\c, x_\b, ror #((debt_\c - debt_\b) & 63)
    .if \fused == 0
        vector bic v_\term\().16b, v_\c\().16b, v_\b\().16b
    .endif
.endm

// out ← a ⊕ term, where that is ¬b ∧ c.
.macro add_term fused, out, a, term, b, c
    scalar eor x_\out, x_\a, x_\term, ror #((debt_\a - debt_\c) & 63)
    .if \fused
        vector bcax v_\out\().16b, v_\a\().16b, v_\c\().16b, v_\b\().16b
    .else
        vector eor v_\out\().16b, v_\a\().16b, v_\term\().16b
    .endif
.endm

// χ on the row a to e, in place but for b, which goes to `out`. t0 is a spare register.
.macro chi a, b, c, d, e, out, t0
    and_not  SHA3, \t0, \b, \c
    and_not  0,    t1,  \d, \e
    and_not  0,    t2,  \e, \a
    and_not  0,    t3,  \a, \b
    add_term SHA3, \a,   \a, \t0, \b, \c
    and_not  SHA3, \t0, \c, \d
    add_term 0,    \e,   \e, t3,  \a, \b
    add_term SHA3, \out, \b, \t0, \c, \d
    add_term 0,    \c,   \c, t1,  \d, \e
    add_term 0,    \d,   \d, t2,  \e, \a
.endm

// Leaves the next scalar constant in x_t3, which is zero after the last round.
.macro iota
    vector ldr  x_b1, [sp, #VECTOR_CONSTANT]
    vector ld1r {{v31.2d}}, [x_b1], #8
    vector str  x_b1, [sp, #VECTOR_CONSTANT]
    vector eor  v_0.16b, v_0.16b, v31.16b
    scalar ldr  x_t1, [sp, #SCALAR_CONSTANT]
    scalar ldp  x_t2, x_t3, [x_t1], #8
    scalar str  x_t1, [sp, #SCALAR_CONSTANT]
    scalar eor  x_0, x_0, x_t2
.endm

// A round in twelve parts of about the same length.
.macro part n
    .if \n == 0
        scalar stp x_0, x_1, [sp, #LENT_WORDS]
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
        vector \do q\word, [x25, #(STRIDE * \word)]
    .endr
.endm

// `sign` is 1 to load the words and take on their debts, and -1 to pay those and store them.
.macro scalar_words sign
    .irp word, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24
        .if \sign == 1
            ldr x_\word, [x25, #(STRIDE * \word)]
        .endif
        ror x_\word, x_\word, #((\sign * debt_\word) & 63)
        .if \sign == -1
            str x_\word, [x25, #(STRIDE * \word)]
        .endif
    .endr
.endm

// ---- The permutation.

    choose 1, VECTOR
    sub sp, sp, #FRAME
    str x19, [sp, #SAVED_X19]
    vector stp x25, x26, [sp, #VECTOR_STATES]
    vector_words ldr
    vector add x25, x25, #16

2:  stp x25, x26, [sp, #SCALAR_STATE]
    scalar_words 1
3:
    .irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
        .if SCALARS == 1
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
    .if SCALARS == 2
        // NEON's ι needs a general-purpose register, so its last part waits until the scalar round has ended.
        choose 0, 1
        part 11
        choose 1, 1
    .endif
    cbnz x_t3, 3b
    ldr x25, [sp, #SCALAR_STATE]
    scalar_words -1

    // If NEON is only half way, the next scalar state starts.
    .if SCALARS == 2
        ldr x26, [sp, #VECTOR_CONSTANT]
        ldr x27, [x26], #(-8 * 12)
        add x25, x25, #8
        cbnz x27, 2b
    .endif

    vector ldr x25, [sp, #VECTOR_STATES]
    vector_words str
    ldr x19, [sp, #SAVED_X19]
    add sp, sp, #FRAME

// The next permutation in this object file defines the macros again.
.irp macro, name, choose, scalar, vector, cycle, set_debt, xor, gather, theta, move, and_not, add_term, chi, iota, part
    .purgem \macro
.endr
.purgem vector_words
.purgem scalar_words
