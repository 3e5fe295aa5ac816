// Arithmetic modulo q on signed representatives, by either of the paper's two suites (its section II-D).
//
// Each suite divides by a RADIX as it reduces. A constant is stored as a `factor`, which makes up for that.
// Registers have 32 bits, so values need a reduction only before they go back into a 16-bit coefficient.

typedef uint factor;

#define Q_INVERSE 0x6ba8f301u // modulo 2^32
#define CENTRED(constant) (((constant) + Q / 2) % Q - Q / 2)

#if REDUCTION == MONTGOMERY

enum { RADIX = (1 << 16) % Q };
#define FACTOR(constant) ((factor)CENTRED((constant) * RADIX))

// x / RADIX + a f. With s = x + a CENTRED(f RADIX) and |s| < 2^30, the result is at most |s| / 2^16 + q/2.
INLINE int multiply_add(int x, int a, factor f) {
    int s = x + a * (int)f;
    short quotient = (short)((uint)s * Q_INVERSE);
    return (s - quotient * Q) >> 16;
}

// Barrett's reduction, from |x| < 2^19 to |x| < 0.51q.
INLINE int centred(int x) {
    int quotient = (x * (((1 << 23) + Q / 2) / Q) + (1 << 22)) >> 23;
    return x - quotient * Q;
}

// x f, from |x| < 2^19 to |x| < 0.52q.
INLINE int times_wide(int x, factor f) {
    return multiply_add(0, centred(x), f);
}

#elif REDUCTION == PLANTARD

enum { RADIX = Q - (1 << 16) % Q * ((1 << 16) % Q) % Q }; // -2^32
#define FACTOR(constant) ((factor)CENTRED((constant) * RADIX) * Q_INVERSE)

// x / RADIX + a f. With s as above and |s| < 2^30, the result is below q/2.
//
// Let p = s / q modulo 2^32, so that pq = s + 2^32 r with r = s / RADIX modulo q. If l is the low half of p, the
// return value is r + floor((s + (2^19 - l) q) / 2^32), and the second term is zero for |s| <= 7 * 2^16 q.
INLINE int multiply_add(int x, int a, factor f) {
    int p = (int)((uint)x * Q_INVERSE + (uint)a * f);
    return ((p >> 16) + 8) * Q >> 16;
}

// From |x| < 2^19 to |x| < q/2.
INLINE int centred(int x) {
    return multiply_add(0, x, FACTOR(1));
}

// x f, likewise. This suite's wider range saves the inverse NTT a reduction of every coefficient.
INLINE int times_wide(int x, factor f) {
    return multiply_add(0, x, f);
}

#endif

// x f, from |x| <= 2^15 to |x| <= 3q/4. It takes any |x| < 2^19, with a larger result.
INLINE int times(int x, factor f) {
    return multiply_add(0, x, f);
}

// x / RADIX.
INLINE int reduce(int x) {
    return multiply_add(x, 0, 0);
}

// From |x| < 2^19 to 0 <= x < q.
INLINE uint canonical(int x) {
    x = centred(x);
    return (uint)(x + (x >> 31 & Q));
}

// Compress_d (FIPS 203, equation 4.7) of any |x| <= 2^15. The multiple of q that makes x positive vanishes
// modulo 2^d, and the reciprocal errs by less than 2^-43, so it divides exactly below 2^31.
INLINE uint compress(int x, int d) {
    uint numerator = ((uint)(x + 10 * Q) << d) + Q / 2;
    return mul_hi(numerator, (uint)(((ulong)1 << 43) / Q + 1)) >> 11 & ((1u << d) - 1);
}

// Decompress_d (equation 4.8).
INLINE int decompress(uint y, int d) {
    return (int)((y * Q + (1u << (d - 1))) >> d);
}

enum {
    ZETA_1 = 17,
    ZETA_2 = ZETA_1 * ZETA_1 % Q,
    ZETA_4 = ZETA_2 * ZETA_2 % Q,
    ZETA_8 = ZETA_4 * ZETA_4 % Q,
    ZETA_16 = ZETA_8 * ZETA_8 % Q,
    ZETA_32 = ZETA_16 * ZETA_16 % Q,
    ZETA_64 = ZETA_32 * ZETA_32 % Q,
};

// zeta^BitRev7(i). The second half of each table is the first, times the power for the bit that tells them apart.
#define ZETAS_2(z) FACTOR(z), FACTOR((z) * ZETA_64 % Q)
#define ZETAS_4(z) ZETAS_2(z), ZETAS_2((z) * ZETA_32 % Q)
#define ZETAS_8(z) ZETAS_4(z), ZETAS_4((z) * ZETA_16 % Q)
#define ZETAS_16(z) ZETAS_8(z), ZETAS_8((z) * ZETA_8 % Q)
#define ZETAS_32(z) ZETAS_16(z), ZETAS_16((z) * ZETA_4 % Q)
#define ZETAS_64(z) ZETAS_32(z), ZETAS_32((z) * ZETA_2 % Q)
__constant factor ZETAS[128] = {ZETAS_64(1), ZETAS_64(ZETA_1)};
