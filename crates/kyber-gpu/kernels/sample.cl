// The samplers (FIPS 203, section 4.2.2). Both read their bits straight from the registers of the sponge.

// SampleNTT(rho || first || second) (Algorithm 7). Output: 0 <= c < q.
//
// Its branches and its index depend on rho, which is public. Three blocks fill 99.2% of entries, and a warp
// takes a fourth if any of its work-items does.
INLINE void sample_ntt(poly *a, const ulong *rho, int first, int second) {
    ulong state[LANES];
    absorb_seed(state, SHAKE128, rho, first | second << 8, 2);
    int count = 0;
    ROLLED while (count < N) {
        permute(state);
        UNROLLED for (int i = 0; i < SHAKE128.rate * 64 / 12; i++) {
            uint candidate = get_bits(state, 12 * i, 12);
            if (candidate < Q && count < N) a->coefficients[count++] = (short)candidate;
        }
    }
}

// Field j of `fields`, less field j + 1. Each has eta bits.
INLINE int field_difference(uint fields, int j, int eta) {
    uint mask = (1u << eta) - 1;
    return (int)(fields >> eta * j & mask) - (int)(fields >> eta * (j + 1) & mask);
}

// f += SamplePolyCBD_eta(PRF_eta(seed, nonce)) (Algorithm 8).
INLINE void add_noise(poly *f, const ulong *seed, int nonce, int eta) {
    ulong state[LANES], words[8 * 3];
    absorb_seed(state, SHAKE256, seed, nonce, 1);
    permute(state);
    UNROLLED for (int i = 0; i < SHAKE256.rate; i++) words[i] = state[i];
    if (8 * eta > SHAKE256.rate) {
        permute(state);
        UNROLLED for (int i = SHAKE256.rate; i < 8 * eta; i++) words[i] = state[i - SHAKE256.rate];
    }

    // Two pairs take eight fields of eta bits, whose weights are counted all at once.
    uint lowest_bits = ((1u << 8 * eta) - 1) / ((1u << eta) - 1);
    UNROLLED for (int i = 0; i < PAIRS; i += 2) {
        uint bits = get_bits(words, 4 * eta * i, 8 * eta), weights = 0;
        UNROLLED for (int j = 0; j < eta; j++) weights += bits >> j & lowest_bits;
        UNROLLED for (int j = 0; j < 2; j++) {
            pair noise = pair_of(field_difference(weights, 4 * j, eta), field_difference(weights, 4 * j + 2, eta));
            f->pairs[i + j] = pack(plus(unpack(f->pairs[i + j]), noise));
        }
    }
}

// The NTT of fresh noise of the width eta_1. Output: |c| < 6.25q.
INLINE void sample_noise_ntt(poly *f, const ulong *seed, int nonce) {
    clear(f);
    add_noise(f, seed, nonce, ETA_1);
    ntt(f);
}
