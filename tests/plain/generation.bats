#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The drivers' table of generations, compiled on the host against stand-in headers.

load ../lib/common
load ../lib/tables

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	mkdir linux asm
	printf '%s\n' 'typedef unsigned char u8;' '#define ARRAY_SIZE(a) (sizeof(a) / sizeof(*(a)))' >linux/kernel.h
	printf '%s\n' 'enum { X86_VENDOR_AMD, X86_VENDOR_HYGON };' \
		'struct cpuinfo_x86 { int x86_vendor, x86, x86_model; } boot_cpu_data;' >asm/processor.h
	gcc -I. -include "$PROJECT/arch/x86/events/amd/zen/generation.h" -o runs -xc - <<-'EOF'
		#include <stdio.h>
		#include <stdlib.h>
		int main(int argc, char **argv)
		{
			unsigned int last = -1;

			boot_cpu_data = (struct cpuinfo_x86){ atoi(argv[1]), strtol(argv[2], 0, 16) };
			for (; boot_cpu_data.x86_model < 256; boot_cpu_data.x86_model++)
				if (zen_generation() != last)
					printf("%02x:%u ", boot_cpu_data.x86_model, last = zen_generation());
		}
	EOF
}

# Each run of models as FIRST_MODEL:GENERATION.
runs() {
	"$BATS_FILE_TMPDIR/runs" "$@"
}

@test "every model of families 17h, 19h and 1Ah is a Zen, of the generation whose tables perf gives it" {
	[[ $(runs 0 17) == "${RUNS_OF_17H//zen/} " ]]
	[[ $(runs 0 19) == "${RUNS_OF_19H//zen/} " ]]
	[[ $(runs 0 1a) == "${RUNS_OF_1AH//zen/} " ]]
}

@test "later families count as the newest; earlier ones and Hygon as no Zen" {
	[[ $(runs 0 1b) == '00:6 ' && $(runs 0 16) == '00:0 ' && $(runs 0 18) == '00:0 ' && $(runs 1 19) == '00:0 ' ]]
}
