// K-PKE (FIPS 203, section 5). The matrix is never stored: each entry is sampled, used once and overwritten.

// All of a work-item's private memory. The seeds are here so that they hold no registers while Keccak runs.
typedef struct {
    poly vector[K], sum, term;
    ulong rho[SEED_WORDS];
    ulong noise_seed[SEED_WORDS]; // sigma or r
    ulong m[SEED_WORDS];
    ulong k[SEED_WORDS];
    ulong z[SEED_WORDS];
    ulong hash[SEED_WORDS];
    ulong rejection_mask;
} workspace;

// The host cannot reach private memory, so each kernel ends with this.
INLINE void wipe(volatile workspace *w) {
    BY_FOURS for (int i = 0; i < PAIRS; i++) {
        UNROLLED for (int j = 0; j < K; j++) w->vector[j].pairs[i] = 0;
        w->sum.pairs[i] = 0;
        w->term.pairs[i] = 0;
    }
    UNROLLED for (int i = 0; i < SEED_WORDS; i++) {
        w->noise_seed[i] = 0;
        w->m[i] = 0;
        w->k[i] = 0;
        w->z[i] = 0;
        w->hash[i] = 0;
    }
    w->rejection_mask = 0;
}

// The item's own key, or the prepared one that all items share. Each kernel fixes which, and compiles that alone.
typedef struct {
    bool is_prepared;
    __global const prepared_key *prepared;
    __global const word *ek, *s_hat;
} key;

INLINE key own_key(__global const word *ek, __global const word *s_hat) {
    key own = {false, 0, ek, s_hat};
    return own;
}

INLINE key shared_key(__global const prepared_key *prepared) {
    key shared = {true, prepared, 0, 0};
    return shared;
}

// K-PKE.KeyGen (Algorithm 13), from w->rho and w->noise_seed.
INLINE void generate_pke_keys(workspace *w, __global word *ek, __global word *s_hat) {
    ROLLED for (int i = 0; i < K; i++) {
        sample_noise_ntt(&w->vector[i], w->noise_seed, i);
        write_poly(s_hat + i * POLY_WORDS, &w->vector[i], 12);
        scale(&w->vector[i], FACTOR(RADIX)); // which each product takes out again
    }
    ROLLED for (int i = 0; i < K; i++) {
        sample_noise_ntt(&w->sum, w->noise_seed, K + i);
        ROLLED for (int j = 0; j < K; j++) {
            sample_ntt(&w->term, w->rho, j, i);
            add_product(&w->sum, &w->term, &w->vector[j]); // |c| < 6.25q + K 0.6q < 9q
        }
        write_poly(ek + i * POLY_WORDS, &w->sum, 12);
    }
    write_words(ek + K * POLY_WORDS, w->rho, SEED_WORDS);
}

// w->sum = row i of the transposed matrix, or t if i = K, times w->vector. Returns 1 if t fails the modulus check.
INLINE uint multiply_row(workspace *w, key ek, int i) {
    uint is_unreduced = 0;
    clear(&w->sum);
    ROLLED for (int j = 0; j < K; j++) {
        if (ek.is_prepared) {
            add_prepared_product(&w->sum, ek.prepared->rows[i][j], &w->vector[j]);
            continue;
        }
        if (i < K) sample_ntt(&w->term, w->rho, i, j);
        else is_unreduced |= read_poly(&w->term, ek.ek + j * POLY_WORDS, 12);
        add_product(&w->sum, &w->term, &w->vector[j]);
    }
    return is_unreduced;
}

// Decapsulation compares its ciphertext, which is secret, as it arises, and never writes it.
typedef enum { WRITE, COMPARE } ciphertext_use;

typedef struct {
    ulong difference; // zero if a compared ciphertext is the same
    uint is_key_unreduced;
} findings;

INLINE ulong emit(__global word *c, ciphertext_use use, const poly *f, int d) {
    if (use == COMPARE) return compare_poly(c, f, d);
    write_poly(c, f, d);
    return 0;
}

// K-PKE.Encrypt (Algorithm 14) of w->m with w->noise_seed. Rows 0 to K - 1 give u, and row K gives v.
INLINE findings encrypt(workspace *w, key ek, __global word *c, ciphertext_use use) {
    findings found = {0, 0};
    if (!ek.is_prepared) read_words(w->rho, ek.ek + K * POLY_WORDS, SEED_WORDS);
    ROLLED for (int i = 0; i < K; i++) sample_noise_ntt(&w->vector[i], w->noise_seed, i);
    ROLLED for (int i = 0; i <= K; i++) {
        found.is_key_unreduced |= multiply_row(w, ek, i);
        inverse_ntt(&w->sum);
        add_noise(&w->sum, w->noise_seed, K + i, ETA_2);
        if (i < K) found.difference |= emit(c + i * U_WORDS, use, &w->sum, D_U);
    }
    decode_message(&w->term, w->m);
    add(&w->sum, &w->term);
    found.difference |= emit(c + K * U_WORDS, use, &w->sum, D_V);
    return found;
}

// K-PKE.Decrypt (Algorithm 15), into w->m.
INLINE void decrypt(workspace *w, key dk, __global const word *c) {
    poly *u = &w->vector[0];
    clear(&w->sum);
    ROLLED for (int i = 0; i < K; i++) {
        read_poly(u, c + i * U_WORDS, D_U);
        ntt(u);
        if (dk.is_prepared) {
            add_prepared_product(&w->sum, dk.prepared->s_hat[i], u);
        } else {
            read_poly(&w->term, dk.s_hat + i * POLY_WORDS, 12);
            add_product(&w->sum, &w->term, u);
        }
    }
    inverse_ntt(&w->sum);
    read_poly(&w->term, c + K * U_WORDS, D_V);
    subtract(&w->term, &w->sum);
    encode_message(w->m, &w->term);
}
