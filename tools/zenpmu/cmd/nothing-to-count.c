// SPDX-License-Identifier: GPL-2.0-only
/* One line with the cause serves better than a table of it. */
#include <err.h>
#include <stdlib.h>

#include "domains/report.h"
#include "nothing-to-count.h"

static bool has_a_counter(const struct monitor *monitor)
{
	const struct plan *plan = &monitor->plan;

	for (int i = 0; i < monitor->counting.source_count; i++) {
		const struct source *source = monitor->counting.sources[i];

		for (int set = 0; set < sets_on(plan, source->pmu); set++) {
			if (source->meters[set].group.fd_count &&
			    !is_clock(plan, plan->first_set[source->pmu] + set))
				return true;
		}
	}
	return false;
}

/* These last. A driver may yet be loaded, and a CPU come online, while the monitor runs. */
static bool bars_counting(const struct processor *processor, enum reason why)
{
	return (why == NO_RAPL && processor->is_virtual) || why == NO_PMU || why == NOT_ZEN ||
	       why == TOO_NEW || why == NO_PERMISSION;
}

/* PRESENT if the clocks, the firmware or sysfs give a figure. */
static enum reason why_empty(const struct report *report)
{
	enum reason cause = PRESENT;

	for (int item = 0; item < report->plan->item_count; item++) {
		for (enum domain domain = 0; domain < DOMAINS; domain++) {
			if (!(report->plan->items[item].domains & BIT(domain)))
				continue;
			for (int i = 0; i < report->counts[domain]; i++) {
				enum reason why = report->rows[domain][i].values[item].missing;

				if (!why)
					return PRESENT;
				if (!cause && bars_counting(report->processor, why))
					cause = why;
			}
		}
	}
	return cause;
}

void exit_if_nothing_to_count(struct monitor *monitor, int64_t period_ns)
{
	struct report report = {};
	enum reason why;

	if (has_a_counter(monitor))
		return;
	report_take(&report, monitor);
	why = why_empty(&report);
	report_free(&report);
	if (why)
		errx(EXIT_FAILURE, "nothing can be counted (%s); run 'zenpmu doctor'",
		     reasons[why].sentence);
	monitor_start_period(monitor, period_ns);
}
