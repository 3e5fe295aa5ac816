/* As much of Linux as a static Rust test needs: output, memory, a clock and an exit. There are no files or threads. */

#include <asm/errno.h>
#include <asm/prctl.h>
#include <asm/unistd.h>

#include "machine.h"

/* Bochs copies the bytes of the first port to its standard output, and stops when the second is sent "Shutdown". */
enum { CONSOLE_PORT = 0xE9, SHUTDOWN_PORT = 0x8900 };

/* A shell's statuses for a program that SIGILL, SIGABRT or SIGSEGV has ended. */
enum { ILLEGAL_INSTRUCTION = 132, ABORTED = 134, FAULTED = 139 };

static void send(uint16_t port, char byte) {
    __asm__ volatile("outb %0, %1" : : "a"(byte), "Nd"(port));
}

void print(const char *text) {
    while (*text) send(CONSOLE_PORT, *text++);
}

static void print_hex(uint64_t number) {
    if (number >> 4) print_hex(number >> 4);
    send(CONSOLE_PORT, "0123456789abcdef"[number & 15]);
}

void finish(uint64_t status) {
    print("@@EXIT ");
    print_hex(status);
    print("@@\n");
    for (const char *text = "Shutdown"; *text; text++) send(SHUTDOWN_PORT, *text);
    for (;;) __asm__("hlt");
}

extern const char trap_entries[];

void install_traps(void) {
    static uint64_t gates[TRAP_COUNT][2];
    const uint64_t present_interrupt_gate = 0x8E;
    for (int i = 0; i < TRAP_COUNT; i++) {
        uint64_t entry = (uint64_t)trap_entries + TRAP_ENTRY_SIZE * i;
        gates[i][0] = (entry & 0xFFFF) | CODE_64 << 16 | present_interrupt_gate << 40 | entry >> 16 << 48;
    }
    struct __attribute__((packed)) {
        uint16_t limit;
        void *base;
    } table = {sizeof gates - 1, gates};
    __asm__ volatile("lidt %0" : : "m"(table) : "memory");
}

/* Reports a CPU exception. `entry` points into its entry in boot.S, and `frame` is what the CPU has pushed. */
void trap(const char *entry, const uint64_t *frame) {
    const uint64_t invalid_opcode = 6, vector = (entry - trap_entries) / TRAP_ENTRY_SIZE;
    int has_error_code = vector == 8 || (vector >= 10 && vector <= 14) || vector == 17;
    print("\nCPU exception 0x");
    print_hex(vector);
    print(" at the program's address 0x");
    print_hex(frame[has_error_code] - PROGRAM);
    print("\n");
    finish(vector == invalid_opcode ? ILLEGAL_INSTRUCTION : FAULTED);
}

/* Memory is never reused, so it is always fresh zeros. */
static int64_t map(uint64_t length) {
    static uint64_t used;
    length = (length + PAGE_SIZE - 1) & -PAGE_SIZE;
    if (length > MEMORY_END - HEAP - used) return -ENOMEM;
    used += length;
    return HEAP + used - length;
}

/* The time-stamp counter of Bochs advances by one for each instruction, so a nanosecond is an instruction. */
static void read_clock(uint64_t *time) {
    uint64_t nanoseconds = __builtin_ia32_rdtsc();
    time[0] = nanoseconds / 1000000000;
    time[1] = nanoseconds % 1000000000;
}

/* These bytes are the same in every run, which makes instruction counts repeatable. They are not random. */
static void fill_predictably(uint8_t *bytes, uint64_t count) {
    static uint64_t state;
    for (uint64_t i = 0; i < count; i++) {
        state = state * 6364136223846793005 + 1;
        bytes[i] = state >> 56;
    }
}

static void set_thread_pointer(uint64_t address) {
    const uint32_t fs_base = 0xC0000100;
    __asm__ volatile("wrmsr" : : "c"(fs_base), "a"(address), "d"(address >> 32));
}

int64_t system_call(uint64_t number, const uint64_t *arguments) {
    switch (number) {
    case __NR_write:
        for (uint64_t i = 0; i < arguments[2]; i++) send(CONSOLE_PORT, ((const char *)arguments[1])[i]);
        return arguments[2];
    case __NR_mmap:
        return map(arguments[1]);
    case __NR_clock_gettime:
        read_clock((uint64_t *)arguments[1]);
        return 0;
    case __NR_getrandom:
        fill_predictably((uint8_t *)arguments[0], arguments[1]);
        return arguments[1];
    case __NR_arch_prctl:
        if (arguments[0] != ARCH_SET_FS) return -EINVAL;
        set_thread_pointer(arguments[1]);
        return 0;

    case __NR_exit:
    case __NR_exit_group:
        finish(arguments[0] & 255);
    /* The only signal that a test sends is that of abort(). */
    case __NR_tkill:
    case __NR_tgkill:
        finish(ABORTED);

    case __NR_getpid:
    case __NR_gettid:
    case __NR_set_tid_address:
        return 1;
    /* A break of zero is a refusal, after which malloc uses mmap. */
    case __NR_brk:
        return 0;
    /* These have nothing to do on one thread, without signals or page protection. */
    case __NR_futex:
    case __NR_madvise:
    case __NR_mprotect:
    case __NR_munmap:
    case __NR_poll:
    case __NR_rt_sigaction:
    case __NR_rt_sigprocmask:
    case __NR_set_robust_list:
    case __NR_sigaltstack:
        return 0;

    case __NR_open:
    case __NR_openat:
        return -ENOENT;
    /* After this error, Rust's test harness runs each test on the main thread. */
    case __NR_clone:
    case __NR_clone3:
        return -EAGAIN;
    default:
        return -ENOSYS;
    }
}
