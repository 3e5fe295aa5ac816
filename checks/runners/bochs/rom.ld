/* The ROM is the 64 KiB below 1 MiB. Its variables are in low memory, and all of them start as zero. */
SECTIONS {
  .rom 0xF0000 : { *(.boot) *(.text*) *(.rodata*) . = 0xFFF0; *(.reset) }
  .bss 0x8000 (NOLOAD) : { *(.bss*) }
  /DISCARD/ : { *(.note*) *(.comment) *(.eh_frame) }
}
