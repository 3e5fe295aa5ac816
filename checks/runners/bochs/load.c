/* Loads the program from the image, and builds the stack with which Linux would start it. */

#include <elf.h>

#include "machine.h"

struct start {
    uint64_t entry;
    uint64_t *stack;
};

static _Noreturn void refuse(const char *reason) {
    print(reason);
    finish(125);
}

static const char *after(const char *text) {
    while (*text) text++;
    return text + 1;
}

static void copy(uint64_t to, const char *from, uint64_t count) {
    __asm__ volatile("rep movsb" : "+D"(to), "+S"(from), "+c"(count) : : "memory");
}

/* Memory starts as zeros, so only the bytes that the file holds are written. */
static void load_segments(const char *file) {
    static const char not_static[] = "Bochs runs only static x86-64 programs: build with -Ctarget-feature=+crt-static\n";
    const Elf64_Ehdr *header = (const Elf64_Ehdr *)file;
    if (header->e_machine != EM_X86_64 || header->e_type != ET_DYN) refuse(not_static);
    const Elf64_Phdr *segment = (const Elf64_Phdr *)(file + header->e_phoff);
    for (int i = 0; i < header->e_phnum; i++, segment++) {
        if (segment->p_type == PT_INTERP) refuse(not_static);
        if (segment->p_type != PT_LOAD) continue;
        if (segment->p_vaddr + segment->p_memsz > HEAP - PROGRAM) refuse("the program is too large for Bochs\n");
        copy(PROGRAM + segment->p_vaddr, file + segment->p_offset, segment->p_filesz);
    }
}

static uint64_t *put_pair(uint64_t *words, uint64_t first, uint64_t second) {
    words[0] = first;
    words[1] = second;
    return words + 2;
}

struct start load(void) {
    print("@@START@@");
    install_traps();

    uint64_t argument_count = 0;
    const char *text = (const char *)IMAGE;
    for (const char *digit = text; *digit; digit++) argument_count = 10 * argument_count + (*digit - '0');
    text = after(text);

    /* The stack has the count, the arguments, the environment and the auxiliary vector, and is aligned to 16 bytes. */
    const uint64_t other_words = 16;
    uint64_t *stack = (uint64_t *)((PROGRAM - 8 * (argument_count + other_words)) & ~15UL);
    uint64_t *words = stack;
    *words++ = argument_count;
    for (uint64_t i = 0; i < argument_count; i++, text = after(text)) *words++ = (uint64_t)text;
    *words++ = 0;
    words = put_pair(words, (uint64_t) "RUST_TEST_THREADS=1", 0);

    const Elf64_Ehdr *header = (const Elf64_Ehdr *)text;
    load_segments(text);
    words = put_pair(words, AT_PHDR, PROGRAM + header->e_phoff);
    words = put_pair(words, AT_PHENT, sizeof(Elf64_Phdr));
    words = put_pair(words, AT_PHNUM, header->e_phnum);
    words = put_pair(words, AT_PAGESZ, PAGE_SIZE);
    words = put_pair(words, AT_RANDOM, (uint64_t) "not random at all");
    put_pair(words, AT_NULL, 0);
    return (struct start){PROGRAM + header->e_entry, stack};
}
