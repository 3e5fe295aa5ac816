// The sponges behind G, H, J, PRF and XOF (FIPS 203, section 4.1).

typedef struct {
    int rate;      // in words
    ulong padding; // the domain bits and the first bit of pad10*1, as a byte
} sponge;

INLINE sponge sponge_of(int rate_in_bytes, ulong padding) {
    sponge s = {rate_in_bytes / 8, padding};
    return s;
}

#define SHA3_256 sponge_of(136, 0x06) // H
#define SHA3_512 sponge_of(72, 0x06)  // G
#define SHAKE128 sponge_of(168, 0x1f) // XOF
#define SHAKE256 sponge_of(136, 0x1f) // J and PRF

#define LAST_PADDING_BIT ((ulong)1 << 63)

INLINE void copy_seed(ulong *target, const ulong *source) {
    UNROLLED for (int i = 0; i < SEED_WORDS; i++) target[i] = source[i];
}

INLINE void clear_state(ulong *state) {
    UNROLLED for (int i = 0; i < LANES; i++) state[i] = 0;
}

// Absorbs `seed` and then the `suffix_len` bytes of `suffix`. Each `permute` after this gives a block of output.
INLINE void absorb_seed(ulong *state, sponge s, const ulong *seed, int suffix, int suffix_len) {
    clear_state(state);
    copy_seed(state, seed);
    state[SEED_WORDS] = (ulong)suffix | s.padding << 8 * suffix_len;
    state[s.rate - 1] = LAST_PADDING_BIT;
}

// The hash of `first` and `second`, at the start of `state`.
INLINE void hash_seeds(ulong *state, sponge s, const ulong *first, const ulong *second) {
    clear_state(state);
    copy_seed(state, first);
    copy_seed(state + SEED_WORDS, second);
    state[2 * SEED_WORDS] = s.padding;
    state[s.rate - 1] ^= LAST_PADDING_BIT;
    permute(state);
}

// Absorbs `count` words into a state that holds `absorbed` already, pads, and gives 32 bytes.
INLINE void finish_hash(ulong *digest, ulong *state, sponge s, int absorbed, __global const word *input, int count) {
    ROLLED for (int start = -absorbed; start <= count; start += s.rate) {
        UNROLLED for (int i = 0; i < s.rate; i++) {
            if (start + i >= 0 && start + i < count) state[i] ^= input[start + i].value;
        }
        if (start + s.rate > count) {
            state[(absorbed + count) % s.rate] ^= s.padding;
            state[s.rate - 1] ^= LAST_PADDING_BIT;
        }
        permute(state);
    }
    copy_seed(digest, state);
}

// H of a key or a ciphertext.
INLINE void hash_h(ulong *digest, __global const word *input, int count) {
    ulong state[LANES];
    clear_state(state);
    finish_hash(digest, state, SHA3_256, 0, input, count);
}

// J(z || c).
INLINE void hash_j(ulong *digest, const ulong *z, __global const word *c) {
    ulong state[LANES];
    clear_state(state);
    copy_seed(state, z);
    finish_hash(digest, state, SHAKE256, SEED_WORDS, c, C_WORDS);
}
