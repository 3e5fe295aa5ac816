// ByteEncode_d and ByteDecode_d (FIPS 203, Algorithms 5 and 6), with compression where d < 12.
//
// A quarter of a polynomial is 64 coefficients, and so fills exactly d words.

enum { MAX_D = 12 };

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

// Takes any |c| <= 2^15.
INLINE void encode_quarter(ulong *words, const pair *v, int d) {
    UNROLLED for (int i = 0; i < QUARTER_PAIRS; i++)
        put_bits(words, 2 * d * i, 2 * d, encode_coefficient(v[i].even, d) | encode_coefficient(v[i].odd, d) << d);
}

// Output: 0 <= c < q, or 0 <= c < 2^12 where d = 12.
INLINE void decode_quarter(pair *v, const ulong *words, int d) {
    UNROLLED for (int i = 0; i < QUARTER_PAIRS; i++) {
        v[i].even = decode_coefficient(get_bits(words, 2 * d * i, d), d);
        v[i].odd = decode_coefficient(get_bits(words, 2 * d * i + d, d), d);
    }
}

// These three take the start of the whole encoded polynomial.
INLINE void read_quarter(pair *v, __global const word *source, int quarter, int d) {
    ulong words[MAX_D];
    read_words(words, source + quarter * d, d);
    decode_quarter(v, words, d);
}

INLINE void write_quarter(__global word *target, int quarter, const pair *v, int d) {
    ulong words[MAX_D];
    encode_quarter(words, v, d);
    write_words(target + quarter * d, words, d);
}

// Returns zero only if `write_quarter` would write what is there.
INLINE ulong compare_quarter(__global const word *expected, int quarter, const pair *v, int d) {
    ulong words[MAX_D], difference = 0;
    encode_quarter(words, v, d);
    UNROLLED for (int i = 0; i < d; i++) difference |= words[i] ^ expected[quarter * d + i].value;
    return difference;
}

// Adds the term whose a is ByteDecode_12(source). Returns 1 if that fails the modulus check (section 7.2).
INLINE uint add_encoded_product(term t, __global const word *source) {
    int margins = 0;
    ROLLED for (int quarter = 0; quarter < QUARTERS; quarter++) {
        pair a[QUARTER_PAIRS];
        read_quarter(a, source, quarter, 12);
        UNROLLED for (int i = 0; i < QUARTER_PAIRS; i++) {
            add_pair_product(t, quarter * QUARTER_PAIRS + i, a[i]);
            margins |= (Q - 1 - a[i].even) | (Q - 1 - a[i].odd);
        }
    }
    return (uint)margins >> 31;
}
