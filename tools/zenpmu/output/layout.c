// SPDX-License-Identifier: GPL-2.0-only
#include <sys/param.h>

#include "base/array.h"
#include "base/decimal.h"
#include "layout.h"

#define MAX_WIDTH 79
/* Some metrics are plain counts. */
#define METRIC_WIDTH 16

int cell_width(const struct figure *figure)
{
	return figure->page == PAGE_METRICS ? MAX(METRIC_WIDTH, strlen(figure->heading) + 2)
					    : CELL_WIDTH;
}

int label_width(const struct table *table)
{
	return BIT(table->domain) & (BIT(CGROUP) | BIT(RESCTRL)) ? 0 : LABEL_WIDTH;
}

static bool belongs_in(const struct table *table, const struct item *item)
{
	/* Each metric stands once, in the finest table that it has. */
	if (table->page == PAGE_METRICS && table->domain == SOCKET &&
	    item->domains & (BIT(CCX) | BIT(UMC)))
		return false;
	return item->domains & BIT(table->domain) ||
	       (table->total == MACHINE && !(item->domains & pages[table->page].tables));
}

/* A page's own figures come before those that it repeats. */
static void add_tables(struct table **tables, int *count, const struct plan *plan,
		       struct table empty)
{
	struct table *table = NULL;

	empty.width = label_width(&empty);
	for (int i = 0; i < 2 * plan->item_count; i++) {
		const struct item *item = &plan->items[i % plan->item_count];
		unsigned int on =
			i < plan->item_count ? BIT(item->figure.page) : item->figure.other_pages;

		if (!(on & BIT(empty.page)) || !belongs_in(&empty, item))
			continue;
		if (!table || table->width + cell_width(&item->figure) > MAX_WIDTH) {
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
	for (enum page_id page = 0; page < PAGES; page++) {
		for (enum domain domain = 0; domain < DOMAINS; domain++) {
			enum domain total = domain < MACHINE ? MACHINE
					    : domain == CPU  ? CPUS
							     : DOMAINS;

			if (plan->pages & BIT(page) &&
			    pages[page].tables & plan->domains & BIT(domain))
				add_tables(&tables, count, plan,
					   (struct table){ page, domain, .total = total });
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

/* The item with the largest share of lost slots, or -1. A missing one might be larger. */
static int bottleneck_of(const struct plan *plan, const struct table *table, const struct row *row)
{
	int found = -1;

	for (int column = 0; column < table->count; column++) {
		int item = table->columns[column];

		if (!plan->items[item].figure.locator)
			continue;
		if (row->values[item].missing)
			return -1;
		if (found < 0 || row->values[item].number > row->values[found].number)
			found = item;
	}
	return found;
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
	width -= 1 + strlen(mark) + strlen(shown);
	put_spaces(out, MAX(width, out->length && !strchr("\n ", out->text[out->length - 1])));
	put(out, mark, shown, value->scaled ? "*" : " ");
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

void put_advice(struct buffer *out, const struct report *report, const struct table *table)
{
	enum domain domain = table->total == DOMAINS ? table->domain : table->total;
	int worst = report->counts[domain]
			    ? bottleneck_of(report->plan, table, report->rows[domain])
			    : -1;

	if (worst >= 0) {
		const struct figure *figure = &report->plan->items[worst].figure;

		put(out, ">: the bottleneck. To locate ", figure->heading, " ", figure->unit,
		    ", run\n", "  ", figure->locator, "\n");
	}
	for (int column = 0; column < table->count; column++) {
		const struct figure *figure = &report->plan->items[table->columns[column]].figure;

		if (figure->is_estimate)
			put(out, figure->heading, ": ", figure->help, "\n");
	}
}
