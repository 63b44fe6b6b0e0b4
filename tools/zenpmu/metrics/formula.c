// SPDX-License-Identifier: GPL-2.0-only
#include <ctype.h>
#include <string.h>

#include "base/array.h"
#include "formula.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789_."

static const char *const gauge_names[GAUGES] = {
	[GAUGE_DURATION_S] = "duration_time",
	[GAUGE_P0_MHZ] = "p0_mhz",
	[GAUGE_CPUS] = "cpus",
	[GAUGE_FCLK_MHZ] = "hsmp_fclk",
	[GAUGE_MEMCLK_MHZ] = "hsmp_memclk",
	[GAUGE_MEMORY_GB_PER_S] = "hsmp_memory",
	[GAUGE_PEAK_GB_PER_S] = "hsmp_peak",
	[GAUGE_CONFIGURED_MHZ] = "configured_clock",
	[GAUGE_ACTIVE_MHZ] = "active_clock",
	[GAUGE_L3_BYTES] = "llc_occupancy",
	[GAUGE_TOTAL_BYTES_PER_S] = "mbm_total_rate",
	[GAUGE_LOCAL_BYTES_PER_S] = "mbm_local_rate",
};

struct parser {
	const char *text;
	const struct capabilities *capabilities;
	struct formula formula;
	bool has_unknown_name;
	char *cancelled;
};

static void parse_sum(struct parser *parser);

static void emit(struct parser *parser, struct step step)
{
	step.in_fraction = parser->cancelled;
	*append(parser->formula.steps, parser->formula.count) = step;
}

static bool takes(struct parser *parser, const char *token)
{
	parser->text += strspn(parser->text, " ");
	if (strncmp(parser->text, token, strlen(token)))
		return false;
	parser->text += strlen(token);
	return true;
}

static void expect(struct parser *parser, const char *token)
{
	if (!takes(parser, token))
		errx(EXIT_FAILURE, "a built-in formula lacks '%s' before '%s'", token,
		     parser->text);
}

static void parse_text(struct parser *parser, const char *text)
{
	const char *rest = parser->text;

	parser->text = text;
	parse_sum(parser);
	if (*parser->text)
		errx(EXIT_FAILURE, "a built-in formula goes on with '%s'", parser->text);
	parser->text = rest;
}

static bool emit_name(struct parser *parser, const char *name, int port)
{
	const struct definition *found;

	if (parser->cancelled && !strcmp(name, parser->cancelled)) {
		emit(parser, (struct step){ PUSH_NUMBER, .number = 1 });
		return true;
	}
	for (enum gauge gauge = 0; gauge < GAUGES; gauge++) {
		if (!strcmp(name, gauge_names[gauge])) {
			emit(parser, (struct step){ PUSH_GAUGE, .gauge = gauge });
			return true;
		}
	}
	found = catalogue_find(name, parser->capabilities);
	if (found && found->formula)
		parse_text(parser, found->formula);
	else if (found)
		emit(parser, (struct step){ PUSH_EVENT, .event = &found->event, .port = port });
	return found;
}

static bool emit_ports(struct parser *parser, const char *stem)
{
	for (int port = 0;; port++) {
		char *name = formatted("%s%d", stem, port);
		bool found = emit_name(parser, name, port);

		free(name);
		if (!found)
			return port;
		if (port)
			emit(parser, (struct step){ .operation = ADD });
	}
}

static char *take_name(struct parser *parser)
{
	char *name = check_allocation(strndup(parser->text, strspn(parser->text, NAME_CHARACTERS)));

	parser->text += strlen(name);
	return name;
}

static void parse_name(struct parser *parser)
{
	char *name = take_name(parser);

	if (!(takes(parser, "#") ? emit_ports(parser, name) : emit_name(parser, name, ALL_PORTS)))
		parser->has_unknown_name = true;
	free(name);
}

static void parse_either(struct parser *parser)
{
	bool had_unknown_name = parser->has_unknown_name, found = false;

	do {
		int count = parser->formula.count;

		parser->has_unknown_name = false;
		parse_sum(parser);
		if (found || parser->has_unknown_name)
			parser->formula.count = count;
		else
			found = true;
	} while (takes(parser, ","));
	expect(parser, ")");
	parser->has_unknown_name = had_unknown_name || !found;
}

static void parse_cancel(struct parser *parser)
{
	parser->cancelled = take_name(parser);
	expect(parser, ",");
	parse_sum(parser);
	expect(parser, ")");
	free(parser->cancelled);
	parser->cancelled = NULL;
}

static void parse_factor(struct parser *parser)
{
	char *end;

	if (takes(parser, "(")) {
		parse_sum(parser);
		expect(parser, ")");
	} else if (takes(parser, "d_ratio(")) {
		parse_sum(parser);
		expect(parser, ",");
		parse_sum(parser);
		expect(parser, ")");
		emit(parser, (struct step){ .operation = DIVIDE });
	} else if (takes(parser, "either(")) {
		parse_either(parser);
	} else if (takes(parser, "cancel(")) {
		parse_cancel(parser);
	} else if (isdigit((unsigned char)*parser->text)) {
		emit(parser, (struct step){ PUSH_NUMBER, .number = strtod(parser->text, &end) });
		parser->text = end;
	} else {
		parse_name(parser);
	}
}

static void parse_product(struct parser *parser)
{
	parse_factor(parser);
	for (bool times; (times = takes(parser, "*")) || takes(parser, "/");) {
		parse_factor(parser);
		emit(parser, (struct step){ .operation = times ? MULTIPLY : DIVIDE });
	}
}

static void parse_sum(struct parser *parser)
{
	parse_product(parser);
	for (bool plus; (plus = takes(parser, "+")) || takes(parser, "-");) {
		parse_product(parser);
		emit(parser, (struct step){ .operation = plus ? ADD : SUBTRACT });
	}
}

struct formula formula_compile(const char *text, const struct capabilities *capabilities)
{
	struct parser parser = { .capabilities = capabilities };

	parse_text(&parser, text);
	if (parser.has_unknown_name)
		parser.formula.count = 0;
	return parser.formula;
}
