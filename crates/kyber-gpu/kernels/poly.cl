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

// Steps that follow each other work on a quarter of a polynomial in registers, and so share one pass over memory.
enum { QUARTERS = 4, QUARTER_PAIRS = PAIRS / QUARTERS };

INLINE void load_quarter(pair *v, const poly *f, int quarter) {
    UNROLLED for (int i = 0; i < QUARTER_PAIRS; i++) v[i] = unpack(f->pairs[quarter * QUARTER_PAIRS + i]);
}

INLINE void store_quarter(poly *f, int quarter, const pair *v) {
    UNROLLED for (int i = 0; i < QUARTER_PAIRS; i++) f->pairs[quarter * QUARTER_PAIRS + i] = pack(v[i]);
}

INLINE void add_quarter(pair *v, const pair *addend) {
    UNROLLED for (int i = 0; i < QUARTER_PAIRS; i++) v[i] = plus(v[i], addend[i]);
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

// One term of a row: sum += a b / RADIX, where the pairs of a come from the sampler or from a key and are never
// stored. With 0 <= a < 2^12 and |b| < 7q, the sum of a whole row is below 6q, and needs no reduction.
typedef struct {
    poly *sum;
    const poly *b;
    bool starts_sum; // The sum counts as zero, which saves clearing it and reading it.
} term;

INLINE term term_of(poly *sum, const poly *b, bool starts_sum) {
    term t = {sum, b, starts_sum};
    return t;
}

// Step i of MultiplyNTTs (Algorithm 11). Neighbouring pairs have opposite gammas.
INLINE void add_pair_product(term t, int i, pair a) {
    factor gamma = i & 1 ? -ZETAS[64 + (i >> 1)] : ZETAS[64 + (i >> 1)];
    uint so_far = t.starts_sum ? 0 : t.sum->pairs[i];
    t.sum->pairs[i] = pack(plus(unpack(so_far), base_case_multiply(a, unpack(t.b->pairs[i]), gamma)));
}

// The whole term, for a polynomial of a prepared key.
INLINE void add_prepared_product(term t, __global const uint *a) {
    BY_FOURS for (int i = 0; i < PAIRS; i++) add_pair_product(t, i, unpack(a[i]));
}
