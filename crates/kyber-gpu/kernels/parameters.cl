// The build defines K, FAMILY, SCHEDULE and REDUCTION. All else follows from them (FIPS 203, section 8).

// The values of FAMILY,
#define ML_KEM 1
#define KYBER 2
// of SCHEDULE (ntt.cl),
#define PLAIN 1
#define SLICED_LAYERS 2
#define SLICED_DEPTH_FIRST 3
#define ENTIRE_DEPTH_FIRST 4
// and of REDUCTION (field.cl).
#define MONTGOMERY 1
#define PLANTARD 2

#if K < 2 || K > 4 || FAMILY < ML_KEM || SCHEDULE < PLAIN || REDUCTION < MONTGOMERY
#error "define K, FAMILY, SCHEDULE and REDUCTION"
#endif

enum {
    N = 256,
    Q = 3329,
    ETA_1 = K == 2 ? 3 : 2,
    ETA_2 = 2,
    D_U = K == 4 ? 11 : 10,
    D_V = K == 4 ? 5 : 4,
};

// Byte strings are little-endian 64-bit words throughout, since every length is a multiple of 32 bytes.
enum {
    SEED_WORDS = 4, // also of a message, a hash and a shared secret
    POLY_WORDS = N * 12 / 64,
    U_WORDS = N * D_U / 64,
    V_WORDS = N * D_V / 64,
    EK_WORDS = K * POLY_WORDS + SEED_WORDS,
    C_WORDS = K * U_WORDS + V_WORDS,
};
