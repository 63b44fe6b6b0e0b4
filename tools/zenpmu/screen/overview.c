// SPDX-License-Identifier: GPL-2.0-only
#include <sys/param.h>

#include "base/decimal.h"
#include "base/util.h"
#include "overview.h"
#include "standouts.h"

#define TITLE_WIDTH 10
#define NUMBER_WIDTH 8
#define UNIT_WIDTH 12
#define MB_PER_GB 1000

static const char *const workload_columns[] = { READS_KEY, CPUS_KEY, "ipc",
						"backend_bound_percent" };

/* A line about the machine, with the part that has the highest value. */
static const struct meter_line {
	const char *title, *key, *unit;
	enum domain parts;
	/* From here on it stands out. */
	double threshold;
	const char *finding;
} meter_lines[] = {
	{ .title = "CPU",
	  .key = "cpu_percent",
	  .unit = "% in use",
	  .parts = CCX,
	  .threshold = 90,
	  .finding = "The CPUs are nearly all busy." },
	/* STREAM reaches 65 to 85% of the peak. */
	{ .title = "Memory",
	  .key = "of_peak_percent",
	  .unit = "% of peak",
	  .parts = SOCKET,
	  .threshold = 65,
	  .finding = "Memory bandwidth is near its limit." },
	/* Local DRAM takes about 130 ns on a quiet machine, and the other socket's about 220. */
	{ .title = "Latency",
	  .key = "l3_latency_ns",
	  .unit = "ns, L3 miss",
	  .parts = CCX,
	  .threshold = 250,
	  .finding = "Memory answers slowly." },
	{ .title = "Latency", .key = "l3_latency_clocks", .unit = "clocks", .parts = CCX },
	{ .title = "Power", .key = "package_watts", .unit = "W", .parts = SOCKET },
};

static const struct {
	const char *key, *name;
} top_down[] = {
	{ "frontend_bound_percent", "front end" }, { "backend_bound_percent", "back end" },
	{ "bad_speculation_percent", "bad spec" }, { "smt_contention_percent", "SMT" },
	{ "retiring_percent", "retired" },
};

struct overview {
	const struct report *report;
	struct notes *notes;
	/* The next line, and the first that is not to be used. */
	int y, end;
	int findings;
};

static int index_of(const struct plan *plan, const char *key)
{
	return plan_find(plan, key) - plan->items;
}

struct table overview_table(const struct plan *plan)
{
	struct table table = { .view = VIEW_OVERVIEW, .domain = CGROUP, .total = DOMAINS };

	for (size_t i = 0; i < COUNT_OF(workload_columns); i++) {
		if (!plan_find(plan, workload_columns[i]))
			continue;
		table.columns[table.count++] = index_of(plan, workload_columns[i]);
		table.width += CELL_WIDTH;
	}
	return table;
}

static bool start_line(struct overview *overview, bool stands_out, const char *title)
{
	if (overview->y >= overview->end)
		return false;
	move(overview->y++, 0);
	draw(stdscr, styles.alarm, stands_out ? "! " : "  ");
	draw_fitted(stdscr, stands_out ? styles.alarm : A_BOLD, title,
		    *title ? TITLE_WIDTH - 1 : 0);
	return true;
}

static void draw_value(struct overview *overview, attr_t style, const struct value *value,
		       int decimals, int width)
{
	char digits[DECIMAL_SIZE];
	const char *text = value->missing ? reasons[value->missing].word
					  : decimal(digits, value->number, decimals);

	overview->notes->missing[value->missing] = true;
	overview->notes->scaled |= value->scaled;
	put_spaces(pen_buffer(), width - 1 - strlen(text));
	put(pen_buffer(), text, value->scaled ? "*" : width ? " " : "");
	draw(stdscr, value->missing ? styles.missing : style, pen_take());
}

static const struct value *of_machine(const struct report *report, const char *key)
{
	return value_in(report, MACHINE, report->rows[MACHINE], key);
}

static const struct row *highest_of(const struct report *report, enum domain domain,
				    const char *key)
{
	const struct row *highest = NULL;

	for (int i = 0; i < report->counts[domain]; i++) {
		const struct row *row = &report->rows[domain][i];
		const struct value *value = value_in(report, domain, row, key);

		if (value && !value->missing && value->number &&
		    (!row->tenant || row->tenant->standing == SHOWN) &&
		    (!highest || value->number > value_in(report, domain, highest, key)->number))
			highest = row;
	}
	return highest;
}

/* One full socket holds its programs up, however idle the other is. */
static bool is_high(const struct report *report, const struct meter_line *line)
{
	enum domain domain = line->parts == SOCKET ? SOCKET : MACHINE;
	const struct row *row = highest_of(report, domain, line->key);

	return row && line->threshold &&
	       value_in(report, domain, row, line->key)->number >= line->threshold;
}

static void draw_bandwidth(const struct report *report)
{
	const struct value *read = of_machine(report, "read_mb_per_s"),
			   *written = of_machine(report, "write_mb_per_s"),
			   *peak = of_machine(report, "peak_mb_per_s");

	if (read->missing || written->missing || peak->missing)
		return;
	put_number(pen_buffer(), (read->number + written->number) / MB_PER_GB, 0);
	put(pen_buffer(), " of ");
	put_number(pen_buffer(), peak->number / MB_PER_GB, 0);
	put(pen_buffer(), " GB/s  ");
	draw(stdscr, A_NORMAL, pen_take());
}

static void draw_meter(struct overview *overview, const struct meter_line *line)
{
	const struct report *report = overview->report;
	const struct value *value = of_machine(report, line->key);
	const struct row *highest = highest_of(report, line->parts, line->key);
	bool stands_out = is_high(report, line);

	if (!value || !start_line(overview, stands_out, line->title))
		return;
	draw_value(overview, stands_out ? styles.alarm : A_NORMAL, value, 1, NUMBER_WIDTH);
	draw_fitted(stdscr, A_NORMAL, line->unit, UNIT_WIDTH);
	draw_bar(stdscr, stands_out ? styles.alarm : styles.graph,
		 *line->unit == '%' && !value->missing ? value->number / 100 : -1,
		 MAX(COLS / 4 - 10, 0));
	draw(stdscr, A_NORMAL, " ");
	if (!strcmp(line->key, "of_peak_percent"))
		draw_bandwidth(report);
	if (!highest || report->counts[line->parts] < 2)
		return;
	put(pen_buffer(), line->parts == CCX ? "most: CCX " : "most: socket ");
	put_number(pen_buffer(), highest->id, 0);
	put(pen_buffer(), ", ");
	put_number(pen_buffer(), value_in(report, line->parts, highest, line->key)->number, 0);
	put(pen_buffer(), *line->unit == '%' ? "%" : "");
	if ((int)pen_buffer()->length > room_at(stdscr))
		pen_buffer()->length = 0;
	draw(stdscr, A_NORMAL, pen_take());
}

/* Returns the index in top_down[] of the bottleneck, or -1. */
static int draw_top_down(struct overview *overview)
{
	const struct report *report = overview->report;
	struct table table = { .count = COUNT_OF(top_down) };
	int worst, found = -1;

	for (int i = 0; i < table.count; i++)
		table.columns[i] = index_of(report->plan, top_down[i].key);
	worst = bottleneck_of(report->plan, &table, report->rows[MACHINE]);
	if (!start_line(overview, worst >= 0, "Top-down"))
		return found;
	for (int i = 0; i < table.count; i++) {
		const struct value *value = of_machine(report, top_down[i].key);
		bool is_worst = table.columns[i] == worst;

		if (!i && value->missing) {
			draw_value(overview, A_NORMAL, value, 0, NUMBER_WIDTH);
			break;
		}
		if (room_at(stdscr) < (int)strlen(top_down[i].name) + (int)strlen("  100*%"))
			break;
		put(pen_buffer(), i ? "  " : " ", top_down[i].name, is_worst ? " >" : " ");
		draw(stdscr, is_worst ? styles.alarm : A_NORMAL, pen_take());
		draw_value(overview, is_worst ? styles.alarm : A_NORMAL, value, 0, 0);
		draw(stdscr, is_worst ? styles.alarm : A_NORMAL, value->missing ? "" : "%");
		found = is_worst ? i : found;
	}
	return found;
}

static bool start_finding(struct overview *overview)
{
	overview->findings++;
	return start_line(overview, true, "");
}

static void draw_share(const struct report *report, const struct row *row, const char *key,
		       const char *before, const char *after)
{
	put(pen_buffer(), before);
	put_number(pen_buffer(), 100 * share_of_all(report, row, key), 0);
	put(pen_buffer(), after);
	draw(stdscr, A_NORMAL, pen_take());
}

static void draw_name(const struct row *row, attr_t style, int rest)
{
	draw_fitted(stdscr, style, name_to_show(row),
		    MIN(width_of(name_to_show(row)), room_at(stdscr) - rest));
}

static void draw_findings(struct overview *overview, int bottleneck)
{
	const struct report *report = overview->report;
	const struct row *busiest = highest_of(report, CGROUP, CPUS_KEY),
			 *reader = highest_of(report, CGROUP, READS_KEY);

	for (int i = 0; i < report->counts[CGROUP]; i++) {
		const struct row *hog = &report->rows[CGROUP][i];

		if (hog->tenant->standing != SHOWN || !is_memory_hog(report, hog) ||
		    !start_finding(overview))
			continue;
		draw_name(hog, styles.alarm,
			  strlen(" makes 100% of the reads in 100% of the CPU time."));
		draw_share(report, hog, READS_KEY, " makes ", "% of the reads");
		draw_share(report, hog, CPUS_KEY, " in ", "% of the CPU time.");
	}
	for (size_t i = 0; i < COUNT_OF(meter_lines); i++) {
		if (is_high(report, &meter_lines[i]) && start_finding(overview))
			draw(stdscr, A_NORMAL, meter_lines[i].finding);
	}
	if (bottleneck >= 0 && start_finding(overview)) {
		put(pen_buffer(), "The cores lose most to ", top_down[bottleneck].name,
		    " stalls. Press 5 for more.");
		draw(stdscr, A_NORMAL, pen_take());
	}
	if (!overview->findings && start_line(overview, false, ""))
		draw(stdscr, A_NORMAL, "Nothing that could be counted stands out.");
	if (reader && !is_memory_hog(report, reader) && start_line(overview, false, "")) {
		draw_name(reader, A_BOLD, strlen(" has the largest share of the reads, 100%."));
		draw_share(report, reader, READS_KEY, " has the largest share of the reads, ",
			   "%.");
	}
	if (busiest && start_line(overview, false, "")) {
		draw_name(busiest, A_BOLD, strlen(" has the largest share of the CPU time, 100%."));
		draw_share(report, busiest, CPUS_KEY, " has the largest share of the CPU time, ",
			   "%.");
	}
}

int draw_overview(const struct screen *screen, int y, int end, struct notes *notes)
{
	struct overview overview = {
		.report = past(screen, 0), .notes = notes, .y = y, .end = end
	};
	int bottleneck;

	for (size_t i = 0; i < COUNT_OF(meter_lines); i++)
		draw_meter(&overview, &meter_lines[i]);
	bottleneck = draw_top_down(&overview);
	overview.y += overview.y + 1 < end;
	draw_findings(&overview, bottleneck);
	return overview.y + (overview.y < end);
}
