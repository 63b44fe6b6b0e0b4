// SPDX-License-Identifier: GPL-2.0-only
/* Gives a formula its value, and an estimate its error. */
#include <math.h>
#include <sys/param.h>

#include "formula.h"

/* Student's t for 95% and REPLICAS - 1 degrees of freedom. Skewed loads use up the margin over 90%. */
#define STUDENT_T 2.36
#define NO_REPLICA (-1)
/*
 * Beyond these, an estimate is withheld. A tighter bound on the error would withhold the reports
 * whose slices have met a rare phase, and show only those that have missed it.
 */
#define MOST_DOUBT 0.45
/* Counters that start a moment apart can make a share a little too large. */
#define LARGEST_SHARE 105

struct inputs {
	const struct tally *tallies;
	const struct value *gauges;
	int port;
};

#define for_each_step(step, formula)                                                               \
	for (const struct step *step = (formula)->steps;                                           \
	     step < (formula)->steps + (formula)->count; step++)

bool formula_takes_counters(const struct formula *formula)
{
	for_each_step(step, formula) {
		if (step->operation == PUSH_EVENT && !step->event->free_source &&
		    step->event->pmu != PMU_POWER)
			return true;
	}
	return false;
}

static bool is_counted(const struct step *step, const struct inputs *inputs)
{
	return step->operation == PUSH_EVENT &&
	       (inputs->port == ALL_PORTS || inputs->port == step->port);
}

static double count_of(const struct step *step, const struct inputs *inputs, int replica)
{
	const struct tally *tally = &inputs->tallies[step->set];
	double shift =
		tally->shifts && replica != NO_REPLICA ? tally->shifts[replica][step->slot] : 0;

	return (tally->per_s[step->slot] + shift) * inputs->gauges[GAUGE_DURATION_S].number;
}

/* NAN if it divides by zero. */
static double calculate(const struct formula *formula, const struct inputs *inputs, int replica)
{
	double stack[formula->count + 1], *top = stack;

	*top = 0;
	for_each_step(step, formula) {
		switch (step->operation) {
		case PUSH_NUMBER:
			*++top = step->number;
			break;
		case PUSH_GAUGE:
			*++top = inputs->gauges[step->gauge].number;
			break;
		case PUSH_EVENT:
			*++top = is_counted(step, inputs) ? count_of(step, inputs, replica) : 0;
			break;
		case ADD:
			top--;
			*top += top[1];
			break;
		case SUBTRACT:
			top--;
			*top -= top[1];
			break;
		case MULTIPLY:
			top--;
			*top *= top[1];
			break;
		case DIVIDE:
			top--;
			*top = top[1] ? *top / top[1] : NAN;
			break;
		}
	}
	return *top;
}

/* A replica that has nothing to divide by shows that one slice has decided the value. */
static double sampling_error(const struct formula *formula, const struct inputs *inputs,
			     double number)
{
	double squares = 0;

	for (int replica = 0; replica < REPLICAS; replica++) {
		double again = calculate(formula, inputs, replica);

		squares += pow(isnan(again) ? number : again - number, 2);
	}
	return STUDENT_T * sqrt(squares * (REPLICAS - 1) / REPLICAS);
}

/* What the slices have not seen may have had any share. A rate has no such bound, and is its own. */
static struct value with_doubt(struct value value, double doubt, double lasting_doubt,
			       bool is_share)
{
	double reach;

	if (is_share && value.number - value.error - doubt * value.number > LARGEST_SHARE)
		return (struct value){ .missing = IMPLAUSIBLE };
	if (is_share)
		value.number = MIN(value.number, 100);
	reach = MAX(value.number, is_share ? 100 - value.number : 0);
	value.error += doubt * reach;
	value.lasting_error = lasting_doubt * reach;
	if (doubt > MOST_DOUBT ||
	    value.error > (is_share ? MOST_POINTS_OF_A_SHARE : value.number)) {
		value.missing = UNCERTAIN;
		value.is_withheld = true;
		value.scaled = false;
	}
	return value;
}

struct value formula_evaluate(const struct formula *formula, const struct tally *tallies,
			      const struct value *gauges, int port)
{
	const struct inputs inputs = { .tallies = tallies, .gauges = gauges, .port = port };
	struct value result = {};
	bool has_replicas = false;
	double doubt = 0, lasting_doubt = 0, number;

	for_each_step(step, formula) {
		if (step->operation == PUSH_GAUGE) {
			const struct value *gauge = &gauges[step->gauge];

			if (gauge->missing)
				return *gauge;
			if (gauge->error && !gauge->number)
				return (struct value){ .missing = UNCERTAIN };
			result.scaled |= gauge->scaled;
			lasting_doubt = MAX(lasting_doubt, gauge->error / (gauge->number ?: 1));
			doubt = MAX(doubt, lasting_doubt);
		} else if (is_counted(step, &inputs)) {
			const struct tally *tally = &tallies[step->set];

			if (tally->missing || !tally->sources)
				return (struct value){ .missing = tally->missing ?: OFFLINE };
			result.scaled |= tally->scaled;
			doubt = MAX(doubt, tally->doubt + tally->blind_sources / tally->sources);
			lasting_doubt =
				MAX(lasting_doubt,
				    tally->lasting_doubt + tally->blind_sources / tally->sources);
			has_replicas |= !!tally->shifts;
		}
	}
	number = calculate(formula, &inputs, NO_REPLICA);
	if (isnan(number))
		return (struct value){ .missing = NO_EVENTS };
	/* A difference of two counts can fall a little below zero. */
	result.number = number > 0 ? number : 0;
	result.error = has_replicas ? sampling_error(formula, &inputs, number) : 0;
	return with_doubt(result, doubt, lasting_doubt, formula->is_share);
}
