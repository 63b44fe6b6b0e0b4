// SPDX-License-Identifier: GPL-2.0-only
#include <math.h>
#include <sys/param.h>

#include "base/array.h"
#include "base/decimal.h"
#include "base/text.h"
#include "layout.h"

#define MAX_WIDTH 79
/* Some metrics are plain counts. */
#define METRIC_WIDTH 16

int cell_width(const struct figure *figure)
{
	return figure->view == VIEW_METRICS ? MAX(METRIC_WIDTH, strlen(figure->heading) + 2)
					    : CELL_WIDTH;
}

int label_width(const struct table *table)
{
	return BIT(table->domain) & (BIT(CGROUP) | BIT(RESCTRL)) ? 0 : LABEL_WIDTH;
}

static bool belongs_in(const struct table *table, const struct item *item)
{
	/* Each metric stands once, in the finest table that it has. */
	if (table->view == VIEW_METRICS && table->domain == SOCKET &&
	    item->domains & (BIT(CCX) | BIT(UMC)))
		return false;
	return item->domains & BIT(table->domain) ||
	       (table->total == MACHINE && !(item->domains & views[table->view].tables));
}

/* A view's own figures come before those that it repeats. */
static void add_tables(struct table **tables, int *count, const struct plan *plan,
		       struct table empty)
{
	struct table *table = NULL;

	empty.width = label_width(&empty);
	for (int i = 0; i < 2 * plan->item_count; i++) {
		const struct item *item = &plan->items[i % plan->item_count];
		unsigned int on =
			i < plan->item_count ? BIT(item->figure.view) : item->figure.other_views;

		if (!(on & BIT(empty.view)) || !belongs_in(&empty, item))
			continue;
		if (!table || item->figure.starts_table ||
		    table->width + cell_width(&item->figure) > MAX_WIDTH) {
			table = append(*tables, *count);
			*table = empty;
		}
		table->columns[table->count++] = i % plan->item_count;
		table->width += cell_width(&item->figure);
	}
}

struct table *lay_out(const struct plan *plan, int *count)
{
	struct table *tables = NULL;

	*count = 0;
	for (enum view_id view = 0; view < VIEWS; view++) {
		for (enum domain domain = 0; domain < DOMAINS; domain++) {
			enum domain total = domain < MACHINE ? MACHINE
					    : domain == CPU  ? CPUS
							     : DOMAINS;

			if (plan->views & BIT(view) &&
			    views[view].tables & plan->domains & BIT(domain))
				add_tables(&tables, count, plan,
					   (struct table){ .view = view,
							   .domain = domain,
							   .total = total });
		}
	}
	return tables;
}

static void put_id(struct buffer *out, int id)
{
	char digits[DECIMAL_SIZE];
	const char *text = decimal(digits, id, 0);

	put_spaces(out, 3 - strlen(text));
	put(out, text, " ");
}

void put_label(struct buffer *out, const struct table *table, enum domain domain,
	       const struct row *row)
{
	size_t start = out->length;

	if (domain == table->total)
		put(out, "all");
	else if (!row->name)
		put_id(out, row->id);
	if (domain != SOCKET && row->socket != NOWHERE)
		put_id(out, row->socket);
	put_spaces(out, start + label_width(table) - out->length);
}

static bool is_above_threshold(const struct plan *plan, const struct row *row, int item)
{
	const struct figure *figure = &plan->items[item].figure;

	for (int i = 0; figure->parent && i < plan->item_count; i++) {
		if (!strcmp(plan->items[i].figure.key, figure->parent) &&
		    !is_above_threshold(plan, row, i))
			return false;
	}
	return !row->values[item].missing && row->values[item].number > figure->threshold;
}

int bottleneck_of(const struct plan *plan, const struct table *table, const struct row *row)
{
	double left_percent = 100;
	bool has_gap = false;
	int found = -1;

	for (int column = 0; column < table->count; column++) {
		int item = table->columns[column];
		const struct value *share = &row->values[item];

		if (!plan->items[item].figure.locator)
			continue;
		has_gap |= share->missing && share->missing != NO_EVENTS;
		left_percent -= share->missing ? 0 : MAX(share->number - share->error, 0);
		if (is_above_threshold(plan, row, item) &&
		    (found < 0 || row->values[item].number > row->values[found].number))
			found = item;
	}
	return has_gap && found >= 0 && row->values[found].number <= left_percent ? -1 : found;
}

static void put_aligned(struct buffer *out, int width, const char *mark, const char *text,
			const char *after)
{
	width -= 1 + strlen(mark) + strlen(text);
	put_spaces(out, MAX(width, out->length && !strchr("\n ", out->text[out->length - 1])));
	put(out, mark, text, after);
}

/* It is rounded up, so that an estimate never seems to have none. */
void put_error_cell(struct buffer *out, const struct plan *plan, const struct table *table,
		    int column, const struct row *row)
{
	const struct figure *figure = &plan->items[table->columns[column]].figure;
	const struct value *value = &row->values[table->columns[column]];
	int decimals = value->error < 100 ? figure->decimals : 0;
	char digits[DECIMAL_SIZE];

	if (value->scaled)
		put_aligned(out, cell_width(figure), "+-",
			    decimal(digits, ceil(value->error * exp10(decimals)) / exp10(decimals),
				    decimals),
			    " ");
	else
		put_spaces(out, cell_width(figure));
}

void put_cell(struct buffer *out, const struct plan *plan, const struct table *table, int column,
	      enum domain domain, const struct row *row)
{
	int index = table->columns[column], width;
	const struct item *item = &plan->items[index];
	const struct value *value = &row->values[index];
	const char *shown = reasons[value->missing].word, *mark = "";
	char digits[DECIMAL_SIZE];

	width = cell_width(&item->figure);
	if (item->domains & BIT(domain) && !value->missing) {
		shown = decimal(digits, value->number, item->figure.decimals);
		if ((int)strlen(shown) + value->scaled >= width)
			shown = decimal(digits, value->number, 0);
	}
	if (item->figure.locator && bottleneck_of(plan, table, row) == index)
		mark = ">";
	put_aligned(out, width, mark, shown, value->scaled ? "*" : " ");
}

static void note_row(struct notes *notes, const struct table *table, const struct row *row)
{
	for (int column = 0; column < table->count; column++) {
		notes->missing[row->values[table->columns[column]].missing] = true;
		notes->scaled |= row->values[table->columns[column]].scaled;
	}
}

void note_table(struct notes *notes, const struct report *report, const struct table *table)
{
	for (int i = 0; i < report->counts[table->domain]; i++)
		note_row(notes, table, &report->rows[table->domain][i]);
	if (table->total != DOMAINS)
		note_row(notes, table, report->rows[table->total]);
}

/* As the user has chosen it. Neither command takes processes together with CPUs or cgroups. */
static void put_scope(struct buffer *out, const struct monitor_options *options, bool is_for_perf)
{
	char digits[DECIMAL_SIZE];

	for (int i = 0; i < options->pid_count; i++)
		put(out, i ? "," : " -p ", decimal(digits, options->pids[i], 0));
	if (!options->pid_count && options->cpus)
		put(out, " -C ", options->cpus);
	else if (!options->pid_count && (is_for_perf || !options->cgroup_count))
		put(out, " -a");
	for (int i = 0; !options->pid_count && i < options->cgroup_count && !(is_for_perf && i);
	     i++)
		put(out, " -G ",
		    shell_word(is_for_perf ? options->cgroups[i].path : options->cgroups[i].text));

	put(out, options->command ? " --" : " sleep 5");
	for (char **word = options->command; word && *word; word++)
		put(out, " ", shell_word(*word));
}

static void put_locator(struct buffer *out, const struct figure *figure,
			const struct monitor_options *options)
{
	if (figure->is_located_by_perf) {
		put(out, "  zenpmu-perf record -e ", figure->locator);
		put_scope(out, options, true);
		put(out, "\n");
	} else {
		put(out, "  zenpmu ibs record");
		put_scope(out, options, false);
		put(out, "; zenpmu ibs ", figure->locator, "\n");
	}
}

void put_advice(struct buffer *out, const struct report *report, const struct table *table)
{
	enum domain domain = table->total == DOMAINS ? table->domain : table->total;
	int worst = report->counts[domain]
			    ? bottleneck_of(report->plan, table, report->rows[domain])
			    : -1;

	if (worst >= 0) {
		const struct figure *figure = &report->plan->items[worst].figure;

		put(out, ">: the bottleneck. To locate ", figure->heading, " ", figure->unit,
		    ", run\n");
		put_locator(out, figure, report->plan->options);
	}
	for (int column = 0; column < table->count; column++) {
		const struct figure *figure = &report->plan->items[table->columns[column]].figure;

		if (figure->has_footnote)
			put(out, figure->heading, ": ", figure->help, "\n");
	}
}
