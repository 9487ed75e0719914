/* A boot sector that runs a static musl program which Bochs has put in memory, with its entry point
   at ENTRY. It stands in for Linux just enough for the program to print and to exit. */

#define TABLES 0x1000
#define STACK 0x200000
#define CONSOLE 0xE9    /* Bochs prints what is written to this port */
#define POWER 0x8900    /* and stops when "Shutdown" is written to this one */

    .code16
    .globl _start
_start:
    cli
    cld
    xor %ax, %ax
    mov %ax, %ds
    mov %ax, %es
    /* Three levels of page tables map the first 16 MB onto themselves, in pages of 2 MB. */
    mov $TABLES, %di
    mov $0x3000, %cx
    rep stosb
    movl $TABLES + 0x1003, TABLES
    movl $TABLES + 0x2003, TABLES + 0x1000
    mov $TABLES + 0x2000, %di
    mov $0x83, %eax
1:  mov %eax, (%di)
    add $8, %di
    add $0x200000, %eax
    cmp $0x1000000, %eax
    jb 1b
    mov $TABLES, %eax
    mov %eax, %cr3
    mov $0x50620, %eax  /* OSXSAVE, FSGSBASE, OSXMMEXCPT, OSFXSR and PAE */
    mov %eax, %cr4
    mov $0xC0000080, %ecx
    xor %edx, %edx
    mov $0x101, %eax    /* long mode and the syscall instruction */
    wrmsr
    lgdt descriptors
    mov $0x80000033, %eax  /* paging, the floating-point unit and protection */
    mov %eax, %cr0
    ljmp $8, $long_mode

    .code64
long_mode:
    xor %ecx, %ecx
    mov $0xE7, %eax     /* the registers of x87, SSE, AVX and AVX-512 */
    xsetbv
    mov $0xC0000082, %ecx
    mov $system_call, %eax
    wrmsr
    mov $STACK, %esp    /* zeros lie above it: no arguments and no environment */
    mov $ENTRY, %eax
    jmp *%rax

system_call:
    mov %rcx, %r11      /* where to return, in a register that the caller does not keep */
    cmp $20, %eax
    je writev
    cmp $158, %eax
    je arch_prctl
    cmp $231, %eax
    je exit_group
    mov $-38, %rax      /* ENOSYS */
    jmp *%r11

arch_prctl:
    wrfsbase %rsi
    xor %eax, %eax
    jmp *%r11

/* Writes only the first part that is not empty. musl calls again with the rest. */
writev:
    mov %rsi, %rax
1:  mov 8(%rax), %rcx
    add $16, %rax
    jrcxz 1b
    xchg %rsi, saved_rsi
    xchg %rdx, saved_rdx
    mov -16(%rax), %rsi
    mov %rcx, %rax
    mov $CONSOLE, %dx
    rep outsb
    xchg %rsi, saved_rsi
    xchg %rdx, saved_rdx
    jmp *%r11

exit_group:
    test %edi, %edi
    setnz %al
    add %al, status
    mov $farewell, %esi
    mov $shutdown - farewell, %ecx
    mov $CONSOLE, %dx
    rep outsb
    mov $8, %ecx
    mov $POWER, %dx
    rep outsb
    hlt

farewell:  .ascii "exit "
status:    .ascii "0\n"
shutdown:  .ascii "Shutdown"
saved_rsi: .quad 0
saved_rdx: .quad 0
segments:  .quad 0, 0x00209A0000000000  /* the null segment, and one for 64-bit code */
descriptors:
    .word 15
    .long segments

    .org 510
    .word 0xAA55
