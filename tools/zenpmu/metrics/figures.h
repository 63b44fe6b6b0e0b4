/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef ZENPMU_METRICS_FIGURES_H
#define ZENPMU_METRICS_FIGURES_H

#include <stddef.h>

#include "views.h"

#define CPUS_KEY "busy_cpus"
#define READS_KEY "estimated_read_mb_per_s"

#define L3_ACCESSES "l3_lookup_state.all_coherent_accesses_to_l3"
#define DRAM_BEATS(place, way)                                                                     \
	"either(" place "_socket_" way "_data_beats_dram_#, " place "_processor_" way              \
	"_data_beats_cs#)"
#define LOCAL_READS DRAM_BEATS("local", "read")

struct figure {
	const char *key, *heading, *unit, *help;
	/* Prometheus wants base units, and @base_exponent is NULL for them. A rate also has a counter. */
	const char *base_name, *base_exponent, *counter_name;
	int decimals;
	const char *formula;
	/* If this comes to 0, the counters do not work, and the figure would be wrong. */
	const char *nonzero;
	/* It takes the place of @nonzero if it needs no further group. */
	const char *spare_nonzero;
	unsigned int domains;
	enum view_id view;
	unsigned int other_views;
	bool starts_table;
	/* Other generations have another entry in its place. 0 is no bound. */
	int first_generation, last_generation;
	/* Worth holding its counters all the time. */
	bool is_continuous;
	/* It is a percentage of a whole, and so at most 100. */
	bool is_share;
	/* Only its counter is given, by which a ratio can be weighted over many rows or hosts. */
	bool is_only_summed;
	/* It is a setting of the machine, so a bar would say nothing. */
	bool is_constant;
	/* Its help is shown below its table. */
	bool has_footnote;
	/* Above @threshold it may be the bottleneck, if the figure with the key @parent is above its own. */
	double threshold;
	const char *parent;
	/* What then finds where: options of zenpmu ibs, or an event for perf to sample. */
	const char *locator;
	bool is_located_by_perf;
};

extern const struct figure figures[];
extern const size_t figure_count;

#endif
