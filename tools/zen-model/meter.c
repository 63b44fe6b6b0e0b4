// SPDX-License-Identifier: GPL-2.0-only
/*
 * Counts what the kernel does, for benchmarks. Each write of a mark to MSR_MODEL_MARK appends
 * what happened since the last one to the file of the "meter" property, on all CPUs together:
 *
 *   MARK accesses COUNT    of the PMU's registers, by RDMSR, WRMSR and RDPMC
 *   MARK ADDRESS COUNT     for each kernel instruction that ran
 */
#include "model.h"

#include "qapi/error.h"

/* No processor has this register. */
#define MSR_MODEL_MARK 0x7a650001

struct zen_meter {
	FILE *file;
	/* By address. Translated code points at the counts, so they are never freed. */
	GHashTable *counts;
	uint64_t accesses;
};

bool zen_meter_open(struct zen_machine *machine, Error **errp)
{
	FILE *file = fopen(machine->meter_path, "w");

	if (!file) {
		error_setg_file_open(errp, errno, machine->meter_path);
		return false;
	}
	machine->meter = g_new(struct zen_meter, 1);
	*machine->meter = (struct zen_meter){ file, g_hash_table_new(NULL, NULL) };
	return true;
}

uint64_t *zen_meter_count(CPUX86State *env, uint64_t address)
{
	struct zen_meter *meter = env->zen.cpu ? env->zen.cpu->machine->meter : NULL;
	void *key = (void *)(uintptr_t)address;

	if (!meter)
		return NULL;
	if (!g_hash_table_contains(meter->counts, key))
		g_hash_table_insert(meter->counts, key, g_new0(uint64_t, 1));
	return g_hash_table_lookup(meter->counts, key);
}

void zen_meter_access(struct zen_cpu *cpu)
{
	if (cpu->machine->meter)
		cpu->machine->meter->accesses++;
}

bool zen_meter_mark(struct zen_cpu *cpu, uint32_t msr, uint64_t mark)
{
	struct zen_meter *meter = cpu->machine->meter;
	GHashTableIter next;
	void *address, *value;

	if (!meter || msr != MSR_MODEL_MARK)
		return false;

	fprintf(meter->file, "%" PRIu64 " accesses %" PRIu64 "\n", mark, meter->accesses);
	meter->accesses = 0;
	g_hash_table_iter_init(&next, meter->counts);
	while (g_hash_table_iter_next(&next, &address, &value)) {
		uint64_t *count = value;

		if (*count)
			fprintf(meter->file, "%" PRIu64 " %016" PRIxPTR " %" PRIu64 "\n", mark,
				(uintptr_t)address, *count);
		*count = 0;
	}
	fflush(meter->file);
	return true;
}
