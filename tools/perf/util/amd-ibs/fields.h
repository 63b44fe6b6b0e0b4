/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * The registers in a raw AMD IBS sample: their fields, and when each means
 * something. Needs only the C library, so that other programs can share it.
 */
#ifndef __AMD_IBS_FIELDS_H
#define __AMD_IBS_FIELDS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The registers of each unit, in the order of the raw data. */
enum ibs_op_register {
	IBS_REG_OP_CTL,
	IBS_REG_OP_RIP,
	IBS_REG_OP_DATA,
	IBS_REG_OP_DATA2,
	IBS_REG_OP_DATA3,
	IBS_REG_OP_LINEAR,
	IBS_REG_OP_PHYSICAL,
	IBS_REG_OP_TARGET,
	IBS_OP_REGISTERS
};

enum ibs_fetch_register {
	IBS_REG_FETCH_CTL,
	IBS_REG_FETCH_LINEAR,
	IBS_REG_FETCH_PHYSICAL,
	IBS_REG_FETCH_EXTENDED,
	IBS_FETCH_REGISTERS
};

/* What the meaning of a register or a field can depend on. */
enum ibs_fact {
	/* Of the machine that recorded: see ibs_cpu_facts() and ibs_caps[]. */
	IBS_ZEN3_ERRATA = 1 << 0,
	IBS_ZEN4_EXTENSIONS = 1 << 1,
	IBS_LDLAT = 1 << 2,
	IBS_DTLB_PGSIZE = 1 << 3,
	IBS_RMTSOCKET = 1 << 4,
	IBS_STRMST = 1 << 5,
	IBS_ZEN6_FETCH = 1 << 6,
	IBS_MACHINE_FACTS = (1 << 7) - 1,

	/* Of one sample. */
	IBS_TAKEN = 1 << 7,
	IBS_HAS_PHYSICAL = 1 << 8,
	IBS_HAS_RIP = 1 << 9,
	IBS_IS_BRANCH = 1 << 10,
	IBS_HAS_TARGET = 1 << 11,
	IBS_HAS_LINEAR = 1 << 12,
	IBS_USABLE_PHYSICAL = 1 << 13,
	IBS_HAS_SOURCE = 1 << 14,
	IBS_FROM_CACHE = 1 << 15,
	IBS_HAS_WIDTH = 1 << 16,
	IBS_NO_TLB_MISSES = 1 << 17,
	IBS_NO_REFILL = 1 << 18,
	IBS_NO_MISS_DETAILS = 1 << 19,
	IBS_FETCH_COMPLETED = 1 << 20,
	IBS_NO_FETCH_STATUS = 1 << 21,
	IBS_HAS_L3_FILTER = 1 << 22,
};

enum ibs_encoding {
	IBS_PLAIN,
	IBS_SIXTEENTHS, /* the register leaves out the low four bits */
	IBS_EXPONENT, /* n stands for 2^(n-1) */
};

struct ibs_field {
	const char *name;
	uint64_t bits; /* with one gap at most; the upper part goes on top of the lower */
	unsigned int needs, unless; /* all of these facts, and none of those */
	enum ibs_encoding encoding;
	const char *const *texts; /* by value, for every value that is valid */

	/* For the dump. */
	bool numbered; /* the value goes before its text */
	int columns;
	const char *suffix;
};

struct ibs_register {
	const char *label;
	unsigned int needs, unless;
	const struct ibs_field *fields;
	size_t nr_fields;
};

struct ibs_sample;

struct ibs_unit {
	const char *pmu;
	const struct ibs_register *registers;
	size_t nr_registers;
	uint32_t last_register_cap; /* without it, the hardware has one register less */
	unsigned int (*facts)(const struct ibs_sample *sample);
};

struct ibs_sample {
	const struct ibs_unit *unit;
	unsigned int facts;
	size_t size, full_size; /* in bytes: of the raw data, and what the kernel writes */
	size_t nr_registers; /* those that the raw data holds; the others are zero */
	uint64_t registers[IBS_OP_REGISTERS];
};

/* A file in the caps directory of ibs_op. It speaks for both units, whatever its value. */
struct ibs_cap {
	const char *name;
	enum ibs_fact fact;
};

extern const struct ibs_unit ibs_op_unit, ibs_fetch_unit;
extern const struct ibs_cap ibs_caps[]; /* up to one without a name */

unsigned int ibs_cpu_facts(unsigned int family, unsigned int model);

/* @raw needs no alignment and may have any @size. */
void ibs_sample__read(struct ibs_sample *sample, const struct ibs_unit *unit,
		      unsigned int machine_facts, const void *raw, size_t size);

bool ibs_sample__has_register(const struct ibs_sample *sample, size_t index);
/* @field is one of a register that the sample has. */
bool ibs_sample__has_field(const struct ibs_sample *sample, const struct ibs_field *field);
uint64_t ibs_field__value(const struct ibs_field *field, uint64_t content);

#endif
