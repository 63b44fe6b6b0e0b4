// SPDX-License-Identifier: GPL-2.0-only
#include <strings.h>

#include "base/array.h"
#include "request.h"

static void require_all(const struct names *names, const struct columns units[NR_UNITS])
{
	for (size_t i = 0; i < names->count; i++) {
		if (strcasecmp(names->all[i], "all"))
			columns_require(units, names->all[i], names->option);
	}
}

void request_require(const struct request *request, const struct columns units[NR_UNITS])
{
	require_all(&request->counts, units);
	require_all(&request->latencies, units);
}

static bool is_named(const struct column *column, const char *name, enum tally_kind kind,
		     const char *option)
{
	if (!strcasecmp(name, "all"))
		return kind == TALLY_LATENCY ? column_is_latency(column)
					     : column->kind != COLUMN_CONTEXT;
	if (strcasecmp(name, column->name))
		return false;
	if (kind == TALLY_LATENCY && !column_is_latency(column))
		errx(EXIT_USAGE, "%s: %s is not a latency: use --count", option, column->name);
	return true;
}

/* The index of the first name that stands for @column, or the number of names. */
static size_t first_naming(const struct column *column, const struct names *names,
			   enum tally_kind kind)
{
	size_t i = 0;

	while (i < names->count && !is_named(column, names->all[i], kind, names->option))
		i++;
	return i;
}

static void visit_named(const struct names *names, enum tally_kind kind,
			const struct columns *columns,
			void (*visit)(void *, const struct column *, enum tally_kind), void *state)
{
	for (size_t i = 0; i < names->count; i++) {
		for (const struct column *column = columns->all; column < columns_end(columns);
		     column++) {
			if (first_naming(column, names, kind) == i)
				visit(state, column, kind);
		}
	}
}

void request_for_each(const struct request *request, const struct columns *columns,
		      void (*visit)(void *state, const struct column *column, enum tally_kind kind),
		      void *state)
{
	visit_named(&request->counts, TALLY_COUNTS, columns, visit, state);
	visit_named(&request->latencies, TALLY_LATENCY, columns, visit, state);
}
