// The samplers (FIPS 203, section 4.2.2).

// SampleNTT rejects candidates, so neighbouring work-items store at different indexes. In private memory each such
// store would move ten times its bytes. So the accepted candidates queue in local memory, which has no such cost, and
// leave it in step. Only the matrix, which is public, ever goes there.
//
// An entry passes through in two parts, so that the queue is shorter than a polynomial, and more work-groups fit on
// a compute unit. The first block of the XOF, with 112 candidates, all but always fills the first part.
enum { FIRST_PART = 64, QUEUE_LEN = N - FIRST_PART };

// A place in this work-item's queue. The queues of a tile are interleaved, as its records are.
typedef struct {
    ushort value;
    ushort other_items[TILE - 1];
} queued;

INLINE __local queued *own_queue(__local ushort *memory) {
    return (__local queued *)(memory + get_local_id(0) / TILE * TILE * QUEUE_LEN + get_local_id(0) % TILE);
}

// Adds the term whose a is SampleNTT(rho || first || second) (Algorithm 7).
//
// Its branches and its indexes depend on rho, which is public. Three blocks fill 99.2% of entries, and a warp
// takes a fourth if any of its work-items does.
INLINE void add_sampled_product(term t, __local queued *queue, const ulong *rho, int first, int second) {
    ulong state[LANES];
    absorb_seed(state, SHAKE128, rho, first | second << 8, 2);
    int count = 0;
    ROLLED for (int start = 0, len = FIRST_PART; start < N; start += len, len = QUEUE_LEN) {
        // The first part leaves at most 63 + 112 in the queue, so only candidates after the last one are dropped.
        ROLLED while (count < len) {
            permute(state);
            UNROLLED for (int i = 0; i < SHAKE128.rate * 64 / 12; i++) {
                uint candidate = get_bits(state, 12 * i, 12);
                if (candidate < Q && count < QUEUE_LEN) queue[count++].value = (ushort)candidate;
            }
        }
        BY_FOURS for (int i = 0; i < len / 2; i++)
            add_pair_product(t, start / 2 + i, pair_of(queue[2 * i].value, queue[2 * i + 1].value));
        count -= len;
        BY_FOURS for (int i = 0; i < count; i++) queue[i].value = queue[len + i].value;
    }
}

// PRF_eta(seed, nonce), which is 8 eta words.
INLINE void prf(ulong *words, const ulong *seed, int nonce, int eta) {
    ulong state[LANES];
    absorb_seed(state, SHAKE256, seed, nonce, 1);
    permute(state);
    UNROLLED for (int i = 0; i < SHAKE256.rate; i++) {
        if (i < 8 * eta) words[i] = state[i];
    }
    if (8 * eta > SHAKE256.rate) {
        permute(state);
        UNROLLED for (int i = SHAKE256.rate; i < 8 * eta; i++) words[i] = state[i - SHAKE256.rate];
    }
}

// Field j of `fields`, less field j + 1. Each has eta bits.
INLINE int field_difference(uint fields, int j, int eta) {
    uint mask = (1u << eta) - 1;
    return (int)(fields >> eta * j & mask) - (int)(fields >> eta * (j + 1) & mask);
}

// A quarter of SamplePolyCBD_eta (Algorithm 8) of the output of `prf`.
INLINE void sample_noise_quarter(pair *v, const ulong *words, int quarter, int eta) {
    // Two pairs take eight fields of eta bits, whose weights are counted all at once.
    uint lowest_bits = ((1u << 8 * eta) - 1) / ((1u << eta) - 1);
    UNROLLED for (int i = 0; i < QUARTER_PAIRS; i += 2) {
        uint bits = get_bits(words + 2 * eta * quarter, 4 * eta * i, 8 * eta), weights = 0;
        UNROLLED for (int j = 0; j < eta; j++) weights += bits >> j & lowest_bits;
        UNROLLED for (int j = 0; j < 2; j++)
            v[i + j] = pair_of(field_difference(weights, 4 * j, eta), field_difference(weights, 4 * j + 2, eta));
    }
}
