// What each kernel reads and writes. The host's side is src/records.rs.
//
// The records of TILE neighbouring items are interleaved, word by word. When a warp reads the same word of
// each of its records, it reads 256 consecutive bytes, and every offset within a record is a constant.
// The host sends and receives whole records, and transpose.cl converts between the two layouts.

enum { TILE = 32 };

// A word of this item's record, and the distance to its next one.
typedef struct {
    ulong value;
    ulong other_items[TILE - 1];
} word;

// What the checks of FIPS 203, section 7, made of an item's key. It is padded with zeroes to STATUS_WORDS, so that
// every record is a multiple of 32 bytes, which is the unit of a GPU's memory.
typedef enum { ACCEPTED, UNREDUCED_KEY, INCONSISTENT_KEY } key_status;
enum { STATUS_WORDS = 4 };

typedef struct { word d[SEED_WORDS], z[SEED_WORDS]; } seed_record;
typedef struct { word s_hat[K * POLY_WORDS], ek[EK_WORDS], ek_hash[SEED_WORDS], z[SEED_WORDS]; } expanded_key;
typedef struct { seed_record seed; expanded_key dk; } generated_record;

typedef struct { word randomness[SEED_WORDS]; } randomness_record;
typedef struct { word randomness[SEED_WORDS], ek[EK_WORDS]; } encapsulation_record;
typedef struct { word c[C_WORDS], secret[SEED_WORDS], status[STATUS_WORDS]; } sent_record;

typedef struct { word c[C_WORDS]; } ciphertext_record;
typedef struct { expanded_key dk; word c[C_WORDS]; } decapsulation_record;
typedef struct { word secret[SEED_WORDS], status[STATUS_WORDS]; } received_record;

// This work-item's record in a buffer of `type`.
#define RECORD(type, buffer) \
    ((__global type *)((buffer) + get_global_id(0) / TILE * (sizeof(type) / sizeof(ulong)) + get_global_id(0) % TILE))

INLINE void read_words(ulong *words, __global const word *source, int count) {
    UNROLLED for (int i = 0; i < count; i++) words[i] = source[i].value;
}

INLINE void write_words(__global word *target, const ulong *words, int count) {
    UNROLLED for (int i = 0; i < count; i++) target[i].value = words[i];
}

INLINE void write_status(__global word *target, key_status status) {
    UNROLLED for (int i = 0; i < STATUS_WORDS; i++) target[i].value = i == 0 ? status : 0;
}

// One key for all items, which is not interleaved: a warp reads one address, and the cache broadcasts it.
// Its polynomials are pairs as in poly.cl, with 0 <= c < 2^12. For encapsulation, it ends before `z`.
typedef struct {
    uint rows[K + 1][K][N / 2]; // the transposed matrix, and then t
    ulong ek_hash[SEED_WORDS];
    ulong z[SEED_WORDS];
    uint s_hat[K][N / 2];
} prepared_key;
