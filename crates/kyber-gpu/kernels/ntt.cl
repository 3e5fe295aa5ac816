// The NTT (FIPS 203, Algorithms 9 and 10) under the paper's four schedules (its sections III-C and III-D).
//
// The transform is a binary tree of seven layers. Node n multiplies by ZETAS[n], does the butterflies between
// the two halves of its pairs, and leaves those halves to nodes 2n and 2n + 1. The root is node 1. A schedule
// is an order of visiting the nodes, and a choice of what stays in registers meanwhile:
//
//   SCHEDULE              passes over memory   order
//   PLAIN                 7                    layer by layer
//   SLICED_LAYERS         2                    3 layers and then 4, in slices, each layer by layer
//   SLICED_DEPTH_FIRST    2                    the same slices, each in preorder
//   ENTIRE_DEPTH_FIRST    4, ever shorter      the whole tree in preorder; in registers from 16 pairs down

enum {
    LAYERS = 7,
    TOP_LAYERS = 3,
    BOTTOM_LAYERS = LAYERS - TOP_LAYERS,
    SUBTREES = 1 << TOP_LAYERS, // their roots are nodes 8 to 15
    SUBTREE_PAIRS = 1 << BOTTOM_LAYERS,
};

// Cooley and Tukey's butterfly. It adds at most 3q/4 to the bound.
INLINE void butterfly(pair *a, pair *b, factor zeta) {
    pair product = scaled(*b, zeta);
    *b = minus(*a, product);
    *a = plus(*a, product);
}

// Gentleman and Sande's. It doubles the bound.
INLINE void inverse_butterfly(pair *a, pair *b, factor zeta) {
    pair difference = minus(*b, *a);
    *a = plus(*a, *b);
    *b = scaled(difference, zeta);
}

// The factor that undoes a node of `layer`. It is that of the node's mirror image in the layer.
INLINE factor inverse_zeta(int node, int layer) {
    return ZETAS[(3 << layer) - 1 - node];
}

// Visits the node of `layer` whose pairs begin at `start`, in memory.
INLINE void visit_in_memory(poly *f, int layer, int start) {
    int span = PAIRS / 2 >> layer;
    factor zeta = ZETAS[(PAIRS + start) >> (LAYERS - layer)];
    BY_FOURS for (int i = start; i < start + span; i++) {
        pair a = unpack(f->pairs[i]), b = unpack(f->pairs[i + span]);
        butterfly(&a, &b, zeta);
        f->pairs[i] = pack(a);
        f->pairs[i + span] = pack(b);
    }
}

// A slice is 2^layers pairs, `stride` apart, that meet only each other in `layers` layers from node `root` down.
typedef struct {
    int first, stride, root, layers;
} slice;

INLINE slice top_slice(int i) {
    slice s = {i, SUBTREE_PAIRS, 1, TOP_LAYERS};
    return s;
}

INLINE slice bottom_slice(int i) {
    slice s = {i * SUBTREE_PAIRS, 1, SUBTREES + i, BOTTOM_LAYERS};
    return s;
}

INLINE void load_slice(pair *v, const poly *f, slice s) {
    UNROLLED for (int i = 0; i < 1 << s.layers; i++) v[i] = unpack(f->pairs[s.first + i * s.stride]);
}

INLINE void store_slice(poly *f, const pair *v, slice s) {
    UNROLLED for (int i = 0; i < 1 << s.layers; i++) f->pairs[s.first + i * s.stride] = pack(v[i]);
}

// Visits the node, `depth` below the slice's root, whose pairs begin at `start`, if there is one.
INLINE void visit_in_registers(pair *v, slice s, int depth, int start) {
    int span = 1 << (s.layers - 1 - depth);
    if (start % (2 * span) != 0) return;
    factor zeta = ZETAS[(s.root << depth) + start / (2 * span)];
    UNROLLED for (int i = 0; i < SUBTREE_PAIRS / 2; i++) {
        if (i < span) butterfly(&v[start + i], &v[start + i + span], zeta);
    }
}

// Breadth first and depth first differ only in the order of two loops.
INLINE void transform_slice(poly *f, slice s) {
    pair v[SUBTREE_PAIRS];
    load_slice(v, f, s);
#if SCHEDULE == SLICED_LAYERS
    UNROLLED for (int depth = 0; depth < s.layers; depth++)
        UNROLLED for (int start = 0; start < 1 << s.layers; start += 2) visit_in_registers(v, s, depth, start);
#else
    UNROLLED for (int start = 0; start < 1 << s.layers; start += 2)
        UNROLLED for (int depth = 0; depth < s.layers; depth++) visit_in_registers(v, s, depth, start);
#endif
    store_slice(f, v, s);
}

// Input: |c| < q. Output: |c| < 6.25q, without a reduction.
INLINE void ntt(poly *f) {
#if SCHEDULE == PLAIN
    ROLLED for (int layer = 0; layer < LAYERS; layer++)
        ROLLED for (int start = 0; start < PAIRS; start += PAIRS >> layer) visit_in_memory(f, layer, start);
#elif SCHEDULE == ENTIRE_DEPTH_FIRST
    ROLLED for (int i = 0; i < SUBTREES; i++) {
        ROLLED for (int layer = 0; layer < TOP_LAYERS; layer++) {
            bool is_first_descendant = (i & ((SUBTREES >> layer) - 1)) == 0;
            if (is_first_descendant) visit_in_memory(f, layer, i * SUBTREE_PAIRS);
        }
        transform_slice(f, bottom_slice(i));
    }
#else
    ROLLED for (int i = 0; i < SUBTREE_PAIRS; i++) transform_slice(f, top_slice(i));
    ROLLED for (int i = 0; i < SUBTREES; i++) transform_slice(f, bottom_slice(i));
#endif
}

// 1/128, and the RADIX that the products have lost.
#define INVERSE_SCALE FACTOR((Q - (Q - 1) / 128) * RADIX % Q)

// The inverse climbs the tree. A node needs both of its children, so depth first would free no register, and
// every schedule but the plain one merges layers.
INLINE void undo_layers(pair *v, slice s, int layer_of_root) {
    UNROLLED for (int depth = s.layers - 1; depth >= 0; depth--) {
        int span = 1 << (s.layers - 1 - depth);
        UNROLLED for (int i = 0; i < 1 << s.layers; i++) {
            int node = (s.root << depth) + i / (2 * span);
            if ((i & span) == 0) inverse_butterfly(&v[i], &v[i + span], inverse_zeta(node, layer_of_root + depth));
        }
    }
}

// Input: a sum of products, with |c| < 6q. Output: |c| < 5q.
INLINE void inverse_ntt(poly *f) {
#if SCHEDULE == PLAIN
    ROLLED for (int layer = LAYERS - 1; layer >= 0; layer--) {
        int span = PAIRS / 2 >> layer;
        ROLLED for (int start = 0; start < PAIRS; start += 2 * span) {
            factor zeta = inverse_zeta((PAIRS + start) >> (LAYERS - layer), layer);
            BY_FOURS for (int i = start; i < start + span; i++) {
                pair a = unpack(f->pairs[i]), b = unpack(f->pairs[i + span]);
                inverse_butterfly(&a, &b, zeta);
                f->pairs[i] = pack(pair_of(centred(a.even), centred(a.odd)));
                f->pairs[i + span] = pack(b);
            }
        }
    }
    BY_FOURS for (int i = 0; i < PAIRS; i++) f->pairs[i] = pack(scaled(unpack(f->pairs[i]), INVERSE_SCALE));
#else
    pair v[SUBTREE_PAIRS];
    ROLLED for (int i = 0; i < SUBTREES; i++) {
        load_slice(v, f, bottom_slice(i));
        undo_layers(v, bottom_slice(i), TOP_LAYERS); // |c| < 96q < 2^19
        // Scaling here, half way, is also the one reduction that the transform needs.
        UNROLLED for (int j = 0; j < SUBTREE_PAIRS; j++)
            v[j] = pair_of(times_wide(v[j].even, INVERSE_SCALE), times_wide(v[j].odd, INVERSE_SCALE));
        store_slice(f, v, bottom_slice(i)); // |c| < 0.52q
    }
    ROLLED for (int i = 0; i < SUBTREE_PAIRS; i++) {
        load_slice(v, f, top_slice(i));
        undo_layers(v, top_slice(i), 0);
        store_slice(f, v, top_slice(i));
    }
#endif
}
