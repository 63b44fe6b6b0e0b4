#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Interfaces that vendors take from later kernels, on fixture headers.

load ../lib/common
load ../lib/trees

# l3_id_with DECLARATION: builds and runs compat.h against a processor.h that has only that.
l3_id_with() {
	local tree=$BATS_TEST_TMPDIR/linux flags
	mkdir -p "$tree"/{include/linux,arch/x86/include/asm,"$AMD"}
	touch "$tree"/{include/linux/{hrtimer,perf_event,sched,syscore_ops}.h,arch/x86/include/asm/msr.h,"$AMD"/{ibs,uncore}.c}
	echo "$1" >"$tree/arch/x86/include/asm/processor.h"
	# What the rest of the header uses.
	cat >"$tree/include/linux/hrtimer.h" <<-'EOF'
		#include <stdbool.h>
		#include <time.h>
		#define u64 unsigned long
		#define X86_FEATURE_PERFMON_V2 0
		#define boot_cpu_has(feature) (feature)
		#define rdpmc(index) (index)
		#define hrtimer_init(...)
		enum hrtimer_restart { HRTIMER_RESTART };
		struct hrtimer { void *function; };
	EOF
	# shellcheck disable=SC2016 # make's variable
	read -ra flags < <(make -s -f "$PROJECT/$AMD/zen/Makefile" srctree="$tree" --eval 'flags: ; @echo $(ccflags-y)' flags)
	gcc -Wall -Werror "${flags[@]}" -I"$tree"/{include,arch/x86/include} -include "$PROJECT/$AMD/zen/compat.h" \
		-o "$tree/l3-id" -xc - <<<'int main(void) { return zen_l3_id(3); }'
	"$tree/l3-id"
}

@test "the L3's id comes from whichever topology interface the tree has" {
	run -13 l3_id_with 'static inline int get_llc_id(unsigned int cpu) { return 10 + cpu; }'
	run -23 l3_id_with 'static inline int per_cpu_llc_id(unsigned int cpu) { return 20 + cpu; }'
}

@test "no driver uses the counter count, its mask, or topology that only some trees have" {
	run -1 grep -rnE 'num_counters|cntr_mask|topology_(amd_node|die)_id|cpu_die_id|[.>]topo\.' "$PROJECT/$AMD/zen"
}

@test "a probe that cannot run stops the build" {
	run ! make -s -f "$PROJECT/$AMD/zen/Makefile" srctree="$BATS_TEST_TMPDIR" --eval 'flags: ; @true' flags
	says 'the probe for ZEN_\w+ failed to run'
}
