/* Takes the CPU from reset to 64-bit mode with its vector registers enabled, and enters the program in ring 0. */

#include "machine.h"
.intel_syntax noprefix

#define MSR_EFER 0xC0000080
#define MSR_STAR 0xC0000081
#define MSR_LSTAR 0xC0000082
#define PRESENT_WRITABLE 3
#define LARGE_PAGE 0x80

/* A far jump, which also loads the code segment. It is spelled in bytes to fix the size of its operand. */
.macro far_jump segment, label
    .byte 0xEA
    .long \label
    .word \segment
.endm

/* The CPU starts in the last 16 bytes of the ROM, and jumps to its first byte, at F000:0000. */
.section .reset, "ax"
.code16
    .byte 0xEA
    .word 0, 0xF000
    .fill 11, 1, 0

.section .boot, "ax"
real_mode:
    cli
    lgdt cs:[segments_pointer - real_mode]
    mov eax, 0x11                   /* Protection on. */
    mov cr0, eax
    .byte 0x66                      /* The jump has a 32-bit address. */
    far_jump CODE_32, protected_mode

segments_pointer:
    .word segments_end - segments - 1
    .long segments
.balign 8
/* Each segment covers all memory. `syscall` takes its stack segment from the entry after CODE_64. */
segments:
    .quad 0
    .quad 0x00CF9B000000FFFF        /* CODE_32 */
    .quad 0x00CF93000000FFFF        /* DATA */
    .quad 0x00AF9B000000FFFF        /* CODE_64 */
    .quad 0x00CF93000000FFFF
segments_end:

.code32
protected_mode:
    mov ax, DATA
    mov ds, ax
    mov es, ax
    mov ss, ax

    /* Bochs gives host memory to the guest's pages in the order of their first use, but has loaded the image
       in one piece. So the image's pages must be used first, and in order. */
    mov esi, IMAGE
1:  mov eax, [esi]
    add esi, PAGE_SIZE
    cmp esi, STACK_BOTTOM
    jb 1b

    /* One table of 512 pages, of 2 MiB each, maps the whole gigabyte to itself. */
    mov dword ptr [PAGE_TABLES], PAGE_TABLES + PAGE_SIZE + PRESENT_WRITABLE
    mov dword ptr [PAGE_TABLES + PAGE_SIZE], PAGE_TABLES + 2 * PAGE_SIZE + PRESENT_WRITABLE
    mov edi, PAGE_TABLES + 2 * PAGE_SIZE
    mov eax, LARGE_PAGE + PRESENT_WRITABLE
2:  mov [edi], eax
    add edi, 8
    add eax, 0x200000
    cmp eax, MEMORY_END
    jb 2b
    mov eax, PAGE_TABLES
    mov cr3, eax

    mov eax, 0x40620                /* PAE, OSFXSR, OSXMMEXCPT and OSXSAVE. */
    mov cr4, eax
    mov ecx, MSR_EFER
    rdmsr
    or eax, 0x101                   /* 64-bit mode and `syscall`. */
    wrmsr
    mov eax, 0x80000033             /* Paging, protection and the floating-point unit. */
    mov cr0, eax
    far_jump CODE_64, long_mode

.code64
long_mode:
    /* Enable whichever of the x87, SSE, AVX and AVX-512 registers this model has. */
    mov eax, 13
    xor ecx, ecx
    cpuid
    and eax, 0xE7
    xor ecx, ecx
    xor edx, edx
    xsetbv
    fninit

    mov ecx, MSR_STAR
    xor eax, eax
    mov edx, CODE_64
    wrmsr
    mov ecx, MSR_LSTAR
    mov eax, offset system_call_entry
    xor edx, edx
    wrmsr

    mov esp, ROM_STACK
    call load                       /* It returns the entry point in rax, and the stack pointer in rdx. */
    mov rsp, rdx
    xor edx, edx                    /* The C library takes rdx for a function to call at exit. */
    jmp rax

/* `syscall` has left the return address in rcx and the flags in r11. Only those two and rax may change. */
system_call_entry:
    mov [SAVED_STACK], rsp
    mov esp, ROM_STACK
.irp register, rcx, r11, r9, r8, r10, rdx, rsi, rdi
    push \register
.endr
    mov rdi, rax
    mov rsi, rsp                    /* The last six pushes have made an array of the arguments. */
    call system_call
.irp register, rdi, rsi, rdx, r10, r8, r9
    pop \register
.endr
    popf
    pop rcx
    mov rsp, [SAVED_STACK]
    jmp rcx

/* Each exception has an entry of its own, so the address that its call pushes tells which one it was. */
.globl trap_entries
.balign TRAP_ENTRY_SIZE
trap_entries:
.rept TRAP_COUNT
    call any_trap
    .balign TRAP_ENTRY_SIZE
.endr
any_trap:
    pop rdi
    mov rsi, rsp
    mov esp, TRAP_STACK
    call trap

.section .note.GNU-stack, "", @progbits
