// SPDX-License-Identifier: GPL-2.0-only
#include "base/array.h"
#include "plan.h"

/* A memory clock carries 16 bytes, and a command is for 64. */
#define FITS_THE_BUS(commands)                                                                     \
	{                                                                                          \
		.checked = commands, .reference = "umc_mem_clk / 4", .most = 1.05,                 \
		.domains = BIT(UMC)                                                                \
	}

/* The fabric does not see what a UMC does by itself, such as scrubbing. The slack is 512 MB/s. */
#define FITS_THE_UMCS(beats, commands)                                                             \
	{                                                                                          \
		.checked = beats, .reference = commands, .least = 0.75, .most = 1.33,              \
		.slack_per_s = 8e6, .domains = BIT(SOCKET)                                         \
	}

static const struct check_rule rules[] = {
	FITS_THE_BUS("umc_cas_cmd.rd"),
	FITS_THE_BUS("umc_cas_cmd.wr"),
	FITS_THE_BUS("umc_cas_cmd.rd + umc_cas_cmd.wr"),
	FITS_THE_BUS("umc_cas_cmd.all"),
	FITS_THE_UMCS(LOCAL_READS " + " DRAM_BEATS("remote", "read"), "umc_cas_cmd.rd"),
	FITS_THE_UMCS(DRAM_BEATS("local", "write") " + " DRAM_BEATS("remote", "write"),
		      "umc_cas_cmd.wr"),
	FITS_THE_UMCS("local_or_remote_socket_read_data_beats_dram_#", "umc_cas_cmd.rd"),
	/* A hypervisor may filter events. The two start and stop a moment apart around each halt. */
	{
		.checked = "ls_not_halted_cyc",
		.reference = "aperf",
		.least = 0.75,
		.most = 1.33,
		.slack_per_s = 1e8,
		.domains = BIT(CCX) | BIT(CPU) | TASKS,
	},
};

static bool is_used(const struct plan *plan, const struct event *event)
{
	for (const struct item *item = plan->items; item < plan->items + plan->item_count; item++) {
		for (int i = 0; i < item->formula.count; i++) {
			if (item->formula.steps[i].event == event)
				return true;
		}
	}
	return false;
}

static bool applies(const struct plan *plan, const struct check *check)
{
	for (int i = 0; i < check->checked.count; i++) {
		if (check->checked.steps[i].event && !is_used(plan, check->checked.steps[i].event))
			return false;
	}
	return check->checked.count && check->reference.count;
}

void add_checks(struct plan *plan)
{
	for (size_t i = 0; i < COUNT_OF(rules); i++) {
		struct check check = {
			.rule = &rules[i],
			.checked = formula_compile(rules[i].checked, &plan->capabilities),
			.reference = formula_compile(rules[i].reference, &plan->capabilities),
		};

		if (applies(plan, &check)) {
			*append(plan->checks, plan->check_count) = check;
		} else {
			free(check.checked.steps);
			free(check.reference.steps);
		}
	}
}

/* A reference that stays at 0 proves nothing. */
static bool fails(const struct check *check, const struct tally *tallies)
{
	static const struct value gauges[GAUGES] = { [GAUGE_DURATION_S].number = 1 };
	struct value checked = formula_evaluate(&check->checked, tallies, gauges, ALL_PORTS);
	struct value reference = formula_evaluate(&check->reference, tallies, gauges, ALL_PORTS);
	double slack =
		check->rule->slack_per_s + checked.error + check->rule->most * reference.error;

	if (checked.missing || reference.missing || !reference.number)
		return false;
	return checked.number + slack < check->rule->least * reference.number ||
	       checked.number - slack > check->rule->most * reference.number;
}

void apply_checks(const struct plan *plan, int domain, struct tally *tallies)
{
	for (const struct check *check = plan->checks; check < plan->checks + plan->check_count;
	     check++) {
		if (check->rule->domains & BIT(domain) && fails(check, tallies))
			mark_lacking(plan, tallies, check->checked.steps->event->pmu, IMPLAUSIBLE);
	}
}
