/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The IBS registers, from the Core::X86::Msr::IBS_* pages of AMD's Processor
 * Programming References. The tree's header is of no use: it has another
 * content, and even another name, from one vendor to the next.
 */
#ifndef _AMD_ZEN_IBS_REGS_H
#define _AMD_ZEN_IBS_REGS_H

#include <linux/bits.h>

/* CPUID 8000_001Bh EAX */
#define CAP_COUNT_READABLE BIT(3)
#define CAP_COUNT_OPS BIT(4)
#define CAP_BRANCH_TARGET BIT(5)
#define CAP_WIDE_COUNT BIT(6)
#define CAP_RIP_INVALID BIT(7)
#define CAP_FETCH_EXTENDED BIT(9)
#define CAP_DATA4 BIT(10)
#define CAP_ZEN4_EXTENSIONS BIT(11)
#define CAP_LOAD_LATENCY BIT(12)
#define CAP_DISABLE BIT(13)
#define CAP_FETCH_LATENCY BIT(14)
#define CAP_BIT63_FILTER BIT(15)
#define CAP_STREAMING_REMOTE BIT(16)
#define CAP_PAGE_SIZE BIT(19)

/* Each unit has a run of registers from its CTL on; they are numbered as in a raw sample. */
enum { REG_CTL, REG_RIP };
enum { REG_FETCH_PHYSICAL = REG_RIP + 1, FETCH_REGS };
enum { REG_DATA = REG_RIP + 1, REG_DATA2, REG_DATA3, REG_LINEAR, REG_PHYSICAL, OP_REGS };
#define REG_BRANCH_TARGET OP_REGS
#define MAX_REGS (OP_REGS + 2)

#define ZEN_MSR_FETCH_CTL 0xc0011030
#define ZEN_MSR_OP_CTL 0xc0011033
#define ZEN_MSR_BRANCH_TARGET 0xc001103b
#define ZEN_MSR_FETCH_EXTENDED 0xc001103c
#define ZEN_MSR_OP_DATA4 0xc001103d
#define ZEN_MSR_OP_CTL2 0xc001103e
#define ZEN_MSR_FETCH_CTL2 0xc001103f

#define PERIOD_STEP 16
#define LATENCY_STEP 128

/* In both CTL registers, in units of PERIOD_STEP */
#define CTL_PERIOD GENMASK_ULL(15, 0)
#define CTL2_DISABLE BIT_ULL(0)

#define FETCH_CTL_COUNT GENMASK_ULL(31, 16)
#define FETCH_CTL_LATENCY GENMASK_ULL(47, 32)
#define FETCH_CTL_ENABLE BIT_ULL(48)
#define FETCH_CTL_VALID BIT_ULL(49)
#define FETCH_CTL_RANDOMISE BIT_ULL(57)
#define FETCH_CTL_L3_MISS_ONLY BIT_ULL(59)

#define FETCH_CTL2_LATENCY GENMASK_ULL(4, 1)
#define FETCH_CTL2_DROP_KERNEL BIT_ULL(5)
#define FETCH_CTL2_DROP_USER BIT_ULL(6)

#define OP_CTL_L3_MISS_ONLY BIT_ULL(16)
#define OP_CTL_ENABLE BIT_ULL(17)
#define OP_CTL_VALID BIT_ULL(18)
#define OP_CTL_COUNT_OPS BIT_ULL(19)
/* These bits of the period stand in their own place, unscaled. */
#define OP_CTL_PERIOD_HIGH GENMASK_ULL(26, 20)
#define OP_CTL_COUNT GENMASK_ULL(58, 32)
#define OP_CTL_COUNT_HIGH GENMASK_ULL(58, 52)
#define OP_CTL_COUNT_RANDOM GENMASK_ULL(38, 32)
#define OP_CTL_LATENCY GENMASK_ULL(62, 59)
#define OP_CTL_LATENCY_ENABLE BIT_ULL(63)

/* The opposite order to the fetch unit's. */
#define OP_CTL2_DROP_USER BIT_ULL(1)
#define OP_CTL2_DROP_KERNEL BIT_ULL(2)
#define OP_CTL2_STREAMING_ONLY BIT_ULL(3)

#define DATA_TAG_TO_RETIRE GENMASK_ULL(31, 16)
#define DATA_BRANCH_RETIRED BIT_ULL(37)
#define DATA_RIP_INVALID BIT_ULL(38)

#define DATA2_SOURCE_LOW GENMASK_ULL(2, 0)
#define DATA2_REMOTE_NODE BIT_ULL(4)
#define DATA2_HIT_OWNED BIT_ULL(5)
#define DATA2_SOURCE_HIGH GENMASK_ULL(7, 6)
#define DATA2_SOURCE_HIGH_SHIFT 3

#define DATA3_LOAD BIT_ULL(0)
#define DATA3_STORE BIT_ULL(1)
#define DATA3_L1_TLB_MISS BIT_ULL(2)
#define DATA3_L2_TLB_MISS BIT_ULL(3)
#define DATA3_L1_MISS BIT_ULL(7)
#define DATA3_UNCACHED BIT_ULL(14)
#define DATA3_LOCKED BIT_ULL(15)
#define DATA3_NO_NEW_MISS_BUFFER BIT_ULL(16)
#define DATA3_LINEAR_VALID BIT_ULL(17)
#define DATA3_PHYSICAL_VALID BIT_ULL(18)
#define DATA3_L2_MISS BIT_ULL(20)
#define DATA3_MISS_LATENCY GENMASK_ULL(47, 32)

/* Not registers: the filters in perf_event_attr.config1 and config2. */
#define CONFIG1_LDLAT GENMASK_ULL(11, 0)
#define CONFIG1_FETCHLAT GENMASK_ULL(10, 0)
#define CONFIG1_STRMST BIT_ULL(12)
#define CONFIG2_SWFILT BIT_ULL(0)

#endif
