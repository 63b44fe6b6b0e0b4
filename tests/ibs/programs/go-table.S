/* SPDX-License-Identifier: GPL-2.0-only */
/* Two functions, and as much of the table of Go 1.20 as names them. full/ibs-languages uses Go itself. */
	.text
	.globl _start
_start:	.fill 32, 1, 0x90
work:	.fill 64, 1, 0x90
end:

	.section .go.buildinfo, "a"
	.quad 0

	.section .gopclntab, "a"
table:	.long 0xfffffff1
	.byte 0, 0, 1, 8
	.quad 2, 0, _start, names - table, 0, 0, 0, functions - table
names:	.asciz "main.main"
second:	.asciz "main.work"
	.balign 8
functions:
	.long 0, of_main - functions
	.long work - _start, of_work - functions
	.long end - _start, 0
of_main: .long 0, 0
of_work: .long work - _start, second - names

	.section .note.GNU-stack, ""
