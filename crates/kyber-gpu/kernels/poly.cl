// Polynomials, their sums, and their products in the NTT domain.
//
// A polynomial lives in private memory, which a GPU interleaves between work-items in 32-bit words. So the
// unit is a pair of coefficients in one word. It suits the scheme too: the NTT treats even and odd
// coefficients alike, and a pair is one element of the product.

enum { PAIRS = N / 2 };

typedef union {
    uint pairs[PAIRS];
    short coefficients[N];
} poly;

// A pair in registers, where it may outgrow 16 bits.
typedef struct {
    int even, odd;
} pair;

INLINE pair pair_of(int even, int odd) {
    pair p = {even, odd};
    return p;
}

INLINE pair unpack(uint packed) {
    return pair_of((short)packed, (int)packed >> 16);
}

// Needs |c| < 2^15, which is 9.8q.
INLINE uint pack(pair p) {
    return ((uint)p.even & 0xffff) | (uint)p.odd << 16;
}

INLINE pair plus(pair a, pair b) {
    return pair_of(a.even + b.even, a.odd + b.odd);
}

INLINE pair minus(pair a, pair b) {
    return pair_of(a.even - b.even, a.odd - b.odd);
}

INLINE pair scaled(pair a, factor f) {
    return pair_of(times(a.even, f), times(a.odd, f));
}

INLINE void clear(poly *f) {
    BY_FOURS for (int i = 0; i < PAIRS; i++) f->pairs[i] = 0;
}

INLINE void add(poly *f, const poly *g) {
    BY_FOURS for (int i = 0; i < PAIRS; i++) f->pairs[i] = pack(plus(unpack(f->pairs[i]), unpack(g->pairs[i])));
}

INLINE void subtract(poly *f, const poly *g) {
    BY_FOURS for (int i = 0; i < PAIRS; i++) f->pairs[i] = pack(minus(unpack(f->pairs[i]), unpack(g->pairs[i])));
}

// Output: |c| <= 3q/4.
INLINE void scale(poly *f, factor by) {
    BY_FOURS for (int i = 0; i < PAIRS; i++) f->pairs[i] = pack(scaled(unpack(f->pairs[i]), by));
}

// BaseCaseMultiply (FIPS 203, Algorithm 12), divided by RADIX. Karatsuba's identity saves one product, and
// lazy reduction leaves three reductions of five (the paper's section III-E).
//
// With 0 <= a < 2^12, the result is below 0.6q if |b| <= 3q/4, and below 1.4q if |b| < 7q.
INLINE pair base_case_multiply(pair a, pair b, factor gamma) {
    int low = a.even * b.even;
    int high = a.odd * b.odd;
    int middle = (a.even + a.odd) * (b.even + b.odd) - low - high;
    return pair_of(multiply_add(low, reduce(high), gamma), reduce(middle));
}

// Step i of MultiplyNTTs (Algorithm 11). Neighbouring pairs have opposite gammas.
INLINE void add_pair_product(poly *sum, uint a, const poly *b, int i) {
    factor gamma = i % 2 ? -ZETAS[64 + i / 2] : ZETAS[64 + i / 2];
    sum->pairs[i] = pack(plus(unpack(sum->pairs[i]), base_case_multiply(unpack(a), unpack(b->pairs[i]), gamma)));
}

// sum += a b / RADIX, for 0 <= a < 2^12. If |b| < 7q, the sum of a whole row is below 6q, and needs no reduction.
INLINE void add_product(poly *sum, const poly *a, const poly *b) {
    BY_FOURS for (int i = 0; i < PAIRS; i++) add_pair_product(sum, a->pairs[i], b, i);
}

// The same for a polynomial of a prepared key, which is in another address space.
INLINE void add_prepared_product(poly *sum, __global const uint *a, const poly *b) {
    BY_FOURS for (int i = 0; i < PAIRS; i++) add_pair_product(sum, a[i], b, i);
}
