/* Runs each form of instruction on the same operands, and reports a line for it: a digest of the results, and its text.
 * src/x86/replay.rs writes the forms. The program needs no library, so it runs on Linux, in Bochs and in the interpreter. */

#include <stdint.h>

enum { WORDS = 80, ROUNDS = 48 };

/* The registers and memory of an instruction, before it and after. */
_Alignas(64) uint64_t operands[WORDS];
char report[1 << 17];

static uint64_t samples[ROUNDS][WORDS];
static char *report_end;

void compare_all(void);

static uint64_t next_random(void) {
    static uint64_t state;
    state = state * 6364136223846793005 + 1442695040888963407;
    return state ^ state >> 32;
}

/* Random words seldom saturate, shift by a small count or equal each other, so most rounds draw from fewer values. */
static uint64_t sample(int round) {
    static const uint16_t corners[] = {0, 0, 1, 0x7fff, 0x8000, 0xffff, 0xffff, 0x0080};
    uint64_t word = next_random(), lanes = 0;
    switch (round & 7) {
    case 0:
        return word & 127;
    case 1:
        return word & 0x001f001f001f001f;
    case 2:
        return (word >> 8 & 3) - 1;
    case 3:
    case 4:
        for (int lane = 0; lane < 4; lane++) lanes = lanes << 16 | corners[word >> (8 + 3 * lane) & 7];
        return lanes;
    case 5:
        return word & 0x0000003f0000003f;
    default:
        return word;
    }
}

void compare(const char *text, void (*run)(void)) {
    uint64_t digest = 0;
    for (int round = 0; round < ROUNDS; round++) {
        for (int i = 0; i < WORDS; i++) operands[i] = samples[round][i];
        run();
        for (int i = 0; i < WORDS; i++) digest = (digest ^ digest >> 29 ^ operands[i]) * 0x9e3779b97f4a7c15;
    }
    for (int shift = 60; shift >= 0; shift -= 4) *report_end++ = "0123456789abcdef"[digest >> shift & 15];
    *report_end++ = ' ';
    while (*text) *report_end++ = *text++;
    *report_end++ = '\n';
}

void replay(void) {
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < WORDS; i++) samples[round][i] = sample(round);
    report_end = report;
    compare_all();
}

__attribute__((force_align_arg_pointer)) void _start(void) {
    int64_t write = 1, exit = 60;
    replay();
    __asm__ volatile("syscall" : "+a"(write) : "D"(1), "S"(report), "d"(report_end - report) : "rcx", "r11", "memory");
    __asm__ volatile("syscall" : : "a"(exit), "D"(0));
}
