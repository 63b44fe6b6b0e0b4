// SPDX-License-Identifier: GPL-2.0-only
#include "metrics/formula.h"
#include "units.h"

static const struct capabilities zen5 = { .generation = 5, .fabric_width = 4 };

/* Its events are the slots of @tally, in their order. */
static struct value evaluate(const char *text, struct capabilities capabilities, struct tally tally,
			     int port)
{
	struct value gauges[GAUGES] = { [GAUGE_DURATION_S].number = 2,
					[GAUGE_FCLK_MHZ].missing = HSMP_ABSENT },
		     value;
	struct formula formula = formula_compile(text, &capabilities);

	for (int i = 0, slot = 0; i < formula.count; i++) {
		if (formula.steps[i].event)
			formula.steps[i].slot = slot++ % GROUP_MAX;
	}
	value = formula.count ? formula_evaluate(&formula, &tally, gauges, port)
			      : (struct value){ .missing = NO_SUCH_EVENT };
	free(formula.steps);
	return value;
}

static struct value on_zen5(const char *text)
{
	return evaluate(text, zen5, (struct tally){ .per_s = { 30, 10, 5 }, .sources = 1 },
			ALL_PORTS);
}

static void test_language(void)
{
	expect(on_zen5("2 + 3 * 4 - 10 / (1 + 4) - 1").number == 11);
	expect(on_zen5("d_ratio(ex_ret_ops, ex_ret_instr)").number == 3);
	expect(on_zen5("ex_ret_ops / duration_time").number == 30);
	expect(on_zen5("either(nothing, 7, 8)").number == 7);
	expect(on_zen5("ex_ret_ops * cancel(cycles, ex_ret_instr / cycles)").number == 1200);
	expect(on_zen5("local_socket_read_data_beats_dram_#").number == 90);
	expect(evaluate("local_socket_read_data_beats_dram_#", zen5,
			(struct tally){ .per_s = { 30, 10 }, .sources = 1 }, 1)
		       .number == 20);
	expect(on_zen5("1 - 2").number == 0);
}

static void test_missing_values(void)
{
	struct tally counted = { .sources = 1 };

	expect(on_zen5("1 / (2 - 2) * 0").missing == NO_EVENTS);
	expect(on_zen5("1 + nothing").missing == NO_SUCH_EVENT);
	expect(on_zen5("aperf").missing == NO_SUCH_EVENT);
	expect(on_zen5("hsmp_fclk").missing == HSMP_ABSENT);
	expect(evaluate("ex_ret_ops", zen5, (struct tally){}, ALL_PORTS).missing == OFFLINE);
	expect(evaluate("local_socket_read_data_beats_dram_0",
			(struct capabilities){ .generation = 5 }, counted, ALL_PORTS)
		       .missing == NO_SUCH_EVENT);
	/* A new generation has the names that need no table. */
	expect(!evaluate("cycles + p0_cycles",
			 (struct capabilities){ .generation = 12, .has_aperf = true }, counted,
			 ALL_PORTS)
			.missing);
}

static void test_errors(void)
{
	double shifts[REPLICAS][GROUP_MAX] = { { 3, 1 }, { -3, -1 } };
	struct tally tally = {
		.per_s = { 30, 10 }, .shifts = shifts, .sources = 2, .scaled = true
	};

	/* Counts that move together leave their ratio certain. */
	expect_near(evaluate("ex_ret_ops / ex_ret_instr", zen5, tally, ALL_PORTS).error, 0, 1e-9);
	expect_near(evaluate("ex_ret_ops", zen5, tally, ALL_PORTS).error,
		    2.36 * sqrt(2 * 36 * 7.0 / 8), 1e-9);
	tally.doubt = 0.1;
	tally.blind_sources = 0.5;
	expect_near(evaluate("ex_ret_ops / ex_ret_instr", zen5, tally, ALL_PORTS).error, 3 * 0.35,
		    1e-9);
}

static void test_withholding(void)
{
	struct tally tally = { .per_s = { 30, 10 }, .sources = 1, .doubt = 0.6, .scaled = true };
	struct value gauges[GAUGES] = { [GAUGE_CPUS] = { .number = 2, .error = 0.2 } };
	struct formula share = formula_compile("cpus", &zen5);
	struct value value = evaluate("ex_ret_ops", zen5, tally, ALL_PORTS);

	expect(value.missing == UNCERTAIN && value.number == 60);
	share.is_share = true;
	expect_near(formula_evaluate(&share, &tally, gauges, ALL_PORTS).error, 9.8, 1e-9);
	gauges[GAUGE_CPUS] = (struct value){ .number = 101 };
	expect(formula_evaluate(&share, &tally, gauges, ALL_PORTS).number == 100);
	gauges[GAUGE_CPUS].number = 150;
	expect(formula_evaluate(&share, &tally, gauges, ALL_PORTS).missing == IMPLAUSIBLE);
	free(share.steps);
}

void test_formulas(void)
{
	test_language();
	test_missing_values();
	test_errors();
	test_withholding();
}
