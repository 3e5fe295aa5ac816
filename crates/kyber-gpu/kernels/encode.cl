// ByteEncode_d and ByteDecode_d (FIPS 203, Algorithms 5 and 6), with compression where d < 12.
//
// A quarter of a polynomial is 64 coefficients, and so fills exactly d words.

enum { QUARTERS = 4, QUARTER_PAIRS = PAIRS / QUARTERS, MAX_D = 12 };

// The `width` bits from `position` on. Both are constants, so this is a shift and a mask.
INLINE uint get_bits(const ulong *words, int position, int width) {
    int i = position / 64, shift = position % 64;
    ulong bits = words[i] >> shift;
    if (shift + width > 64) bits |= words[i + 1] << (64 - shift);
    return (uint)bits & ((1u << width) - 1);
}

// Appends `bits` to the `position` bits that `words` holds.
INLINE void put_bits(ulong *words, int position, int width, uint bits) {
    int i = position / 64, shift = position % 64;
    words[i] = shift == 0 ? bits : words[i] | (ulong)bits << shift;
    if (shift + width > 64) words[i + 1] = (ulong)bits >> (64 - shift);
}

INLINE uint encode_coefficient(int c, int d) {
    return d == 12 ? canonical(c) : compress(c, d);
}

INLINE int decode_coefficient(uint bits, int d) {
    return d == 12 ? (int)bits : decompress(bits, d);
}

INLINE void encode_quarter(ulong *words, const poly *f, int quarter, int d) {
    UNROLLED for (int i = 0; i < QUARTER_PAIRS; i++) {
        pair p = unpack(f->pairs[quarter * QUARTER_PAIRS + i]);
        put_bits(words, 2 * d * i, 2 * d, encode_coefficient(p.even, d) | encode_coefficient(p.odd, d) << d);
    }
}

// Returns 1 if a coefficient is q or more, and otherwise 0.
INLINE uint decode_quarter(poly *f, int quarter, const ulong *words, int d) {
    int margins = 0;
    UNROLLED for (int i = 0; i < QUARTER_PAIRS; i++) {
        int even = decode_coefficient(get_bits(words, 2 * d * i, d), d);
        int odd = decode_coefficient(get_bits(words, 2 * d * i + d, d), d);
        f->pairs[quarter * QUARTER_PAIRS + i] = pack(pair_of(even, odd));
        margins |= (Q - 1 - even) | (Q - 1 - odd);
    }
    return (uint)margins >> 31;
}

// Takes any coefficients.
INLINE void write_poly(__global word *target, const poly *f, int d) {
    ROLLED for (int quarter = 0; quarter < QUARTERS; quarter++) {
        ulong words[MAX_D];
        encode_quarter(words, f, quarter, d);
        write_words(target + quarter * d, words, d);
    }
}

// Returns zero only if `write_poly` would write `expected`.
INLINE ulong compare_poly(__global const word *expected, const poly *f, int d) {
    ulong difference = 0;
    ROLLED for (int quarter = 0; quarter < QUARTERS; quarter++) {
        ulong words[MAX_D];
        encode_quarter(words, f, quarter, d);
        UNROLLED for (int i = 0; i < d; i++) difference |= words[i] ^ expected[quarter * d + i].value;
    }
    return difference;
}

// Output: 0 <= c < q, or 0 <= c < 2^12 where d = 12. Returns 1 if it fails the modulus check (section 7.2).
INLINE uint read_poly(poly *f, __global const word *source, int d) {
    uint is_unreduced = 0;
    ROLLED for (int quarter = 0; quarter < QUARTERS; quarter++) {
        ulong words[MAX_D];
        read_words(words, source + quarter * d, d);
        is_unreduced |= decode_quarter(f, quarter, words, d);
    }
    return is_unreduced;
}

INLINE void encode_message(ulong *m, const poly *f) {
    ROLLED for (int quarter = 0; quarter < QUARTERS; quarter++) {
        ulong bits;
        encode_quarter(&bits, f, quarter, 1);
        m[quarter] = bits;
    }
}

INLINE void decode_message(poly *f, const ulong *m) {
    ROLLED for (int quarter = 0; quarter < QUARTERS; quarter++) {
        ulong bits = m[quarter];
        decode_quarter(f, quarter, &bits, 1);
    }
}
