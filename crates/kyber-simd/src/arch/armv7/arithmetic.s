@ Arithmetic modulo q on vectors of eight coefficients. q2 and q3 are scratch, and q4 holds q.
@
@ A factor is two operands, both vectors or both lanes of q0 and q1: z = factor · 2¹⁶ mod q with
@ |z| < q/2, and zq = z · q⁻¹ mod 2¹⁶. Most macros do two independent jobs, since the cores that
@ need this backend issue in order and a multiply takes several cycles.

@ Montgomery multiplication: r ← a · factor, and a is lost. Output: |r| ≤ q · (1/2 + |a|/2¹⁷).
@
@ With t = a · zq mod 2¹⁶, the low halves of a · z and t · q are equal, so the high halves differ
@ by exactly (a · z − t · q)/2¹⁶. vqdmulh doubles both, and vhsub halves their difference.
.macro multiply r0, a0, z0, zq0, r1, a1, z1, zq1
    vmul.i16    \r0, \a0, \zq0
    vmul.i16    \r1, \a1, \zq1
    vqdmulh.s16 \a0, \a0, \z0
    vqdmulh.s16 \a1, \a1, \z1
    vqdmulh.s16 \r0, \r0, q4
    vqdmulh.s16 \r1, \r1, q4
    vhsub.s16   \r0, \a0, \r0
    vhsub.s16   \r1, \a1, \r1
.endm

@ Barrett reduction with a 16-bit shift: a ← a − q · ⌈20a/2¹⁶⌋, where 20 = ⌈2¹⁶/q⌋. vqrdmulh
@ doubles and rounds, so `ten` holds half of that. Output: |a| ≤ q/2 + |a|/62.
.macro reduce a, ten
    vqrdmulh.s16 q2, \a, \ten
    vmls.i16     \a, q2, q4
.endm

@ The butterfly of FIPS 203, Algorithm 9: (a, b) ← (a + ζb, a − ζb).
.macro forward a0, b0, z0, zq0, a1, b1, z1, zq1
    multiply q2, \b0, \z0, \zq0, q3, \b1, \z1, \zq1
    vsub.i16 \b0, \a0, q2
    vadd.i16 \a0, \a0, q2
    vsub.i16 \b1, \a1, q3
    vadd.i16 \a1, \a1, q3
.endm

@ The butterfly of Algorithm 10: (a, b) ← (a + b, ζ(b − a)).
.macro inverse a0, b0, z0, zq0, a1, b1, z1, zq1
    vsub.i16 q2, \b0, \a0
    vsub.i16 q3, \b1, \a1
    vadd.i16 \a0, \a0, \b0
    vadd.i16 \a1, \a1, \b1
    multiply \b0, q2, \z0, \zq0, \b1, q3, \z1, \zq1
.endm

@ Transposes q8 to q11 as a 4 × 4 matrix of coefficient pairs.
.macro transpose
    vtrn.32 q8, q9
    vtrn.32 q10, q11
    vswp    d17, d20
    vswp    d19, d22
.endm
