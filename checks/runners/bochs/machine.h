/* The emulated machine's memory, all of which is mapped to itself and writable. */

#define PAGE_TABLES 0x1000  /* Three pages, one for each level. */
#define SAVED_STACK 0x5000  /* The program's stack pointer during a system call. */
#define TRAP_STACK 0x70000  /* The top of the stack that reports a CPU exception. */
#define ROM_STACK 0x80000   /* The top of the stack for loading and for system calls. */

/* Bochs loads the image here. It has the number of arguments in decimal, each argument, and then the program's
   file. The number and each argument end with a zero byte. */
#define IMAGE 0x1000000
#define STACK_BOTTOM 0x5000000
#define PROGRAM 0x6000000 /* The program's stack grows down from here, and its segments lie above. */
#define HEAP 0xA000000
#define MEMORY_END 0x40000000

#define PAGE_SIZE 4096

/* The offsets of the segments in boot.S's descriptor table. */
#define CODE_32 8
#define DATA 16
#define CODE_64 24

/* boot.S has an entry for each CPU exception, at this distance from the one before. */
#define TRAP_COUNT 32
#define TRAP_ENTRY_SIZE 8

#ifndef __ASSEMBLER__
#include <stdint.h>

void print(const char *text);
_Noreturn void finish(uint64_t status);
void install_traps(void);
#endif
