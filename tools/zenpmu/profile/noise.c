// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>

#include "noise.h"

/* The runs of one profile share a state of the machine, so their spread does not show all of it. */
#define DRIFT 0.005
/* Beyond this, Student's distribution is as good as the normal one. */
#define MOST_FREEDOM 200
#define STEPS 4000

struct estimate {
	double mean, variance;
	/* Its term in the formula of Welch and Satterthwaite. */
	double unsteadiness;
};

/* With t = sqrt(freedom) tan(angle), the density is a power of the angle's cosine. */
static double student_bound(int freedom, double risk)
{
	static struct {
		double risk, bound;
	} known[MOST_FREEDOM + 1];
	double whole = sqrt(M_PI) * exp(lgamma(freedom / 2.0) - lgamma((freedom + 1) / 2.0)) / 2;
	double step = M_PI_2 / STEPS, angle = M_PI_2, tail = 0;

	if (known[freedom].risk == risk)
		return known[freedom].bound;
	for (; tail < risk * whole; angle -= step)
		tail += pow(cos(angle - step / 2), freedom - 1) * step;
	known[freedom].risk = risk;
	known[freedom].bound = sqrt(freedom) * tan(angle + step);
	return known[freedom].bound;
}

static double mean_of(struct series series)
{
	double sum = 0;

	for (int i = 0; i < series.count; i++)
		sum += series.values[i];
	return sum / series.count;
}

static double spread_of(struct series series)
{
	double mean = mean_of(series), squares = 0;

	for (int i = 0; i < series.count; i++)
		squares += pow(series.values[i] - mean, 2);
	return sqrt(squares / (series.count - 1));
}

/* A single run is taken to spread as the other side's runs do. */
static struct estimate estimate(struct series series, struct series other)
{
	struct series telling = series.count > 1 ? series : other;
	double mean = mean_of(series), sampling = series.samples ? mean * mean / series.samples : 0,
	       observed;

	if (telling.count == 1)
		return (struct estimate){ mean,
					  .variance = sampling + pow(ASSUMED_SPREAD * mean, 2) };
	observed = pow(spread_of(telling), 2) / series.count;
	return (struct estimate){ mean, fmax(observed, sampling) + pow(DRIFT * mean, 2),
				  observed * observed / (telling.count - 1) };
}

struct difference compare_series(struct series before, struct series after, double risk)
{
	struct estimate a = estimate(before, after), b = estimate(after, before);
	double variance = a.variance + b.variance, unsteadiness = a.unsteadiness + b.unsteadiness;
	double freedom = unsteadiness ? variance * variance / unsteadiness : MOST_FREEDOM, margin;

	/* Both terms then come from the same runs. */
	if ((before.count == 1) != (after.count == 1))
		freedom = before.count + after.count - 2;
	margin = student_bound(fmax(fmin(freedom, MOST_FREEDOM), 1), risk) * sqrt(variance);
	return (struct difference){ a.mean, b.mean, margin, fabs(b.mean - a.mean) > margin };
}
