#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The driver$((s PERF_SAMPLE_DATA_SRC for the sources that the model never gives, compiled on the host.

load ../lib/common

ZEN4=0x800 ZEN5=0x80800
LOAD=1 STORE=2 L1_TLB_MISS=4 L2_TLB_MISS=8 L1_MISS=0x80 UNCACHED=0x4000 LOCKED=0x8000 NO_NEW_BUFFER=0x10000
LINEAR=0x20000 PHYSICAL=0x40000 L2_MISS=0x100000
MISSED=$((LOAD | L1_MISS | L2_MISS))
REMOTE=0x10 OWNED=0x20

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	mkdir linux
	touch linux/bits.h
	gcc -Wall -Wextra -Werror -I. -I"$PROJECT/arch/x86/events/amd/zen/ibs" -o data-source "$PROJECT/tests/ibs/data-source.c"
}

# gives CAPS DATA2 DATA3 PATTERN
gives() {
	run -0 "$BATS_FILE_TMPDIR/data-source" "${@:1:3}"
	says "$4"
}

@test "each source of a load that missed has its level and distance" {
	gives $ZEN4 1 $MISSED '^l3 old=hit\+l3 op=load'
	gives $ZEN4 2 $MISSED '^cache remote hops=0 old=hit\+cache-1hop op'
	gives $ZEN4 5 $MISSED '^cache remote hops=1 old=hit\+cache-2hop op'
	gives $ZEN4 3 $MISSED '^ram old=hit\+ram op'
	gives $ZEN4 $((3 | REMOTE)) $MISSED '^ram remote hops=1 old=hit\+ram-1hop op'
	gives $ZEN4 6 $MISSED '^pmem op'
	gives $ZEN4 $((6 | REMOTE)) $MISSED '^pmem remote hops=1 op'
	gives $ZEN4 7 $MISSED '^io old=hit\+io op'
	gives $ZEN4 0x40 $MISSED '^cxl op'
	gives $ZEN4 $((0x40 | REMOTE)) $MISSED '^cxl remote hops=1 op'
}

@test "every other source is unknown, or the line-fill buffer" {
	for source in 0 4 {9..31}; do
		gives $ZEN4 $((source & 7 | source >> 3 << 6)) $MISSED '^na old=na op'
		gives $ZEN4 $((source & 7 | source >> 3 << 6)) $((MISSED | NO_NEW_BUFFER)) '^lfb old=hit\+lfb op'
	done
}

@test "without the Zen 4 capability, a source has three bits and the older meanings" {
	gives 0 2 $MISSED '^cache hops=0 old=hit\+l3\+cache-1hop op=load snoop=hitm'
	gives 0 4 $MISSED '^cache remote hops=1 old=hit\+cache-2hop op=load snoop=na'
	gives 0 0x43 $MISSED '^ram '
	for source in 1 5 6 0x40; do
		gives 0 $source $MISSED '^na '
	done
}

@test "uncached comes first but for I/O, then the core's caches; a store has no source" {
	gives $ZEN4 3 $((LOAD | UNCACHED)) '^uncached old=hit\+uncached op'
	gives $ZEN4 7 $((MISSED | UNCACHED)) '^io '
	gives $ZEN4 3 $((LOAD | L2_MISS)) '^l1 old=hit\+l1 op'
	gives $ZEN4 3 $((LOAD | L1_MISS)) '^l2 old=hit\+l2 op'
	gives $ZEN4 3 $((MISSED | NO_NEW_BUFFER)) '^ram '
	gives $ZEN4 3 $((STORE | L1_MISS | L2_MISS)) '^na old=na op=store'
	gives $ZEN4 3 $((L1_MISS | L2_MISS)) '^none$'
}

@test "a load of a modified line from another cache is a HITM" {
	for source in 1 2 5; do
		gives $ZEN4 $source $MISSED snoop=hitm
		gives $ZEN4 $((source | OWNED)) $MISSED snoop=na
		gives $ZEN4 $source $((LOAD | L1_MISS)) snoop=na
		gives $ZEN4 $source $((STORE | L1_MISS | L2_MISS)) snoop=na
	done
	gives $ZEN4 3 $MISSED snoop=na
}

@test "the TLB level needs a linear address, and from Zen 5 a physical one; a lock shows" {
	gives $ZEN4 0 $((LOAD | PHYSICAL)) 'tlb=na lock=na'
	gives $ZEN4 0 $((LOAD | LINEAR | LOCKED)) 'tlb=hit\+l1 lock=locked'
	gives $ZEN5 0 $((LOAD | LINEAR)) 'tlb=na '
	gives $ZEN5 0 $((LOAD | LINEAR | PHYSICAL | L1_TLB_MISS)) 'tlb=hit\+l2 '
	gives $ZEN5 0 $((LOAD | LINEAR | PHYSICAL | L1_TLB_MISS | L2_TLB_MISS)) 'tlb=miss\+l2 '
}
