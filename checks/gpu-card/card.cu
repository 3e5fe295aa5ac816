// Checks and times one build of the kernels through CUDA. `run` compiles it with K, FAMILY, SCHEDULE and REDUCTION.
//
//   card ANSWERS check                 compares every kernel with the known answers in that folder
//   card ANSWERS describe              prints each kernel's registers, frame, and the work-items that fit at once
//   card ANSWERS time GROUP WAVES      times launches of WAVES * 512 items a multiprocessor, in groups of GROUP
//
// Without nvcc, the same program runs the kernels on the CPU, so that it can be tested where there is no card.

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <iterator>
#include <string>
#include <vector>

using Bytes = std::vector<char>;

[[noreturn]] static void fail(const std::string &why) {
    std::printf("FAILED: %s\n", why.c_str());
    std::exit(1);
}

#ifdef __NVCC__
#include "on_card.h"
#else
#include "on_cpu.h"
#endif

#include "../../crates/kyber-gpu/kernels/program.cl"

enum Job { GENERATE, ENCAPSULATE, DECAPSULATE, ENCAPSULATE_PREPARED, DECAPSULATE_PREPARED };

// A type of records.cl spans a whole tile.
struct Layout {
    Job job;
    const char *name;
    size_t input_tile, output_tile;
};

static const Layout LAYOUTS[] = {
    {GENERATE, "generate", sizeof(seed_record), sizeof(generated_record)},
    {ENCAPSULATE, "encapsulate", sizeof(encapsulation_record), sizeof(sent_record)},
    {DECAPSULATE, "decapsulate", sizeof(decapsulation_record), sizeof(received_record)},
    {ENCAPSULATE_PREPARED, "encapsulate_prepared", sizeof(randomness_record), sizeof(sent_record)},
    {DECAPSULATE_PREPARED, "decapsulate_prepared", sizeof(ciphertext_record), sizeof(received_record)},
};

static size_t tiles_of(size_t items) {
    return (items + TILE - 1) / TILE;
}

static size_t queue_bytes(uint group_size) {
    return tiles_of(group_size) * QUEUE_LEN * sizeof(queued);
}

struct Answers {
    Bytes input, output, key;

    Answers(const std::string &folder, const Layout &layout) {
        auto read = [&](const char *extension) {
            std::string path = folder + "/" + layout.name + extension;
            std::ifstream file(path, std::ios::binary);
            if (!file) fail("cannot read " + path);
            return Bytes(std::istreambuf_iterator<char>(file), {});
        };
        input = read(".in"), output = read(".out"), key = read(".key");
        if (input.empty() || input.size() * layout.output_tile != output.size() * layout.input_tile)
            fail(std::string("the answers of ") + layout.name + " are for other records; pack them again");
    }
};

static const uint MOST_CHECKED = 8192;

// Items that stay on the card. Each buffer is no longer than it must be, so that the memory checker sees an overrun.
struct Resident {
    const Layout &layout;
    const Answers &answers;
    uint count, group_size;
    size_t input_len = layout.input_tile / TILE, output_len = layout.output_tile / TILE;
    Buffer input{count * input_len}, input_tiles{tiles_of(count) * layout.input_tile};
    Buffer output{count * output_len}, output_tiles{tiles_of(count) * layout.output_tile};
    Buffer key{sizeof(prepared_key)};

    // The known inputs are repeated until there are `count`.
    Resident(const Layout &layout, const Answers &answers, uint count, uint group_size)
        : layout(layout), answers(answers), count(count), group_size(group_size) {
        input.fill(answers.input);
        if (!answers.key.empty()) key.fill(answers.key);
    }

    void compute(bool checks_hash) {
        ulong *from = input_tiles.words, *to = output_tiles.words;
        const prepared_key *shared = (const prepared_key *)key.words;
        Grid own{count, group_size, queue_bytes(group_size)}, prepared{count, group_size, 0};
        switch (layout.job) {
        case GENERATE: return launch(generate, own, from, to, count);
        case ENCAPSULATE: return launch(encapsulate, own, from, to, count);
        case DECAPSULATE: return launch(decapsulate, own, from, to, count, (uint)checks_hash);
        case ENCAPSULATE_PREPARED: return launch(encapsulate_prepared, prepared, from, to, count, shared);
        case DECAPSULATE_PREPARED: return launch(decapsulate_prepared, prepared, from, to, count, shared);
        }
    }

    // The three kernels that the host launches for a chunk.
    void transpose_and_compute(bool checks_hash) {
        Grid movers{MOVERS * count, group_size, 0};
        launch(interleave, movers, input.words, input_tiles.words, count, (uint)(input_len / 8));
        compute(checks_hash);
        launch(deinterleave, movers, output_tiles.words, output.words, count, (uint)(output_len / 8));
    }

    // Of an item that must be refused, only the status is compared. Of a long launch, only the last items are, since
    // fetching them all would take longer than timing them.
    void check() {
        transpose_and_compute(true);
        size_t first = count - std::min(count, MOST_CHECKED), status = output_len - 8 * STATUS_WORDS;
        Bytes found = output.download_from(first * output_len);
        for (size_t i = first; i < count; i++) {
            const char *expected = &answers.output[i * output_len % answers.output.size()];
            size_t start = layout.job != GENERATE && expected[status] != ACCEPTED ? status : 0;
            if (std::memcmp(&found[(i - first) * output_len + start], expected + start, output_len - start) != 0)
                fail(std::string(layout.name) + " is wrong for item " + std::to_string(i));
        }
    }
};

// Millions of items a second. The queue of launches never runs dry, and the first rounds raise the card's clock.
template <typename Work> static double rate(uint count, Work work) {
    for (int launches = 1;; launches *= 2) {
        finish();
        auto start = std::chrono::steady_clock::now();
        for (int i = 0; i < launches; i++) work();
        finish();
        double seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
        if (seconds > LEAST_SECONDS) return 1e-6 * launches * count / seconds;
    }
}

static void check(const std::string &folder) {
    for (const Layout &layout : LAYOUTS) {
        Answers answers(folder, layout);
        uint count = answers.input.size() * TILE / layout.input_tile;
        for (uint group_size : {48, 64}) Resident(layout, answers, count, group_size).check();
    }
    std::printf("right\n");
}

// What is timed is also checked. Decapsulation is timed as for a typed key, without the hash check.
static void time(const std::string &folder, uint group_size, uint waves) {
    uint count = waves * items_in_a_wave();
    std::printf("%6u%9u", group_size, count);
    for (const Layout &layout : LAYOUTS) {
        Answers answers(folder, layout);
        Resident items(layout, answers, count, group_size);
        items.check();
        double alone = rate(count, [&] { items.compute(false); });
        std::printf("%11.3f /%7.3f", alone, rate(count, [&] { items.transpose_and_compute(false); }));
    }
    std::printf("\n");
}

static void describe_kernels() {
    Grid own{0, 64, queue_bytes(64)}, prepared{0, 64, 0};
    describe(LAYOUTS[GENERATE].name, generate, own);
    describe(LAYOUTS[ENCAPSULATE].name, encapsulate, own);
    describe(LAYOUTS[DECAPSULATE].name, decapsulate, own);
    describe(LAYOUTS[ENCAPSULATE_PREPARED].name, encapsulate_prepared, prepared);
    describe(LAYOUTS[DECAPSULATE_PREPARED].name, decapsulate_prepared, prepared);
}

int main(int count, char **arguments) {
    std::string task = count > 2 ? arguments[2] : "";
    if (task == "check" && count == 3) check(arguments[1]);
    else if (task == "describe" && count == 3) describe_kernels();
    else if (task == "time" && count == 5) time(arguments[1], std::stoul(arguments[3]), std::stoul(arguments[4]));
    else fail("usage: card ANSWERS check | describe | time GROUP WAVES");
}
