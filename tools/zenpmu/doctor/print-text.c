// SPDX-License-Identifier: GPL-2.0-only
/* The examination on one screen of 80 columns and 24 lines. */
#include <string.h>

#include "base/text.h"
#include "examination.h"

#define COLUMNS 80
#define LABEL "%-10s"
#define INDENT 10
#define MOST_HOLDERS 3

static int column;

static void start_list(const char *label)
{
	column = printf(LABEL, label);
}

static void add_to_list(const char *text)
{
	if (column > INDENT && column + (int)strlen(text) + (int)strlen(", ,") > COLUMNS)
		column = printf(",\n" LABEL, "") - strlen(",\n");
	column += printf("%s%s", column > INDENT ? ", " : "", text);
}

static const char *counted(int count, const char *noun)
{
	return interned("%d %s%s", count, noun, count == 1 ? "" : "s");
}

static void print_identity(const struct examination *examination)
{
	const struct processor *processor = &examination->monitor.processor;

	start_list("Processor");
	add_to_list(processor->name);
	if (processor->generation)
		add_to_list(interned("Zen %d", processor->generation));
	add_to_list(processor->is_virtual ? "in a virtual machine" : "no hypervisor");
	printf("\n" LABEL "%s, %s\n", "Kernel", examination->release,
	       examination->has_series	 ? "with the series"
	       : examination->has_module ? "with our module"
					 : "without zenpmu");
}

static void print_setup(const struct setup *setup)
{
	start_list("Setup");
	add_to_list(counted(setup->sockets, "socket"));
	add_to_list(counted(setup->cpus, "CPU"));
	if (setup->nodes && setup->sockets)
		add_to_list(
			setup->nodes % setup->sockets
				? counted(setup->nodes, "NUMA node")
				: interned("%s per socket",
					   counted(setup->nodes / setup->sockets, "NUMA node")));
	add_to_list(interned("SMT %s", setup->smt ?: "unknown"));
	add_to_list(interned("boost %s", setup->boost ?: "unknown"));
	add_to_list(interned("governor %s", setup->governor ?: "unknown"));
	add_to_list(interned("huge pages %s", setup->huge_pages ?: "unknown"));
	putchar('\n');
	start_list("Memory");
	add_to_list(setup->channels ? counted(setup->channels, "populated channel")
				    : "channels unknown");
	add_to_list(setup->peak_gb_per_s ? interned("at most %.0f GB/s", setup->peak_gb_per_s)
					 : "peak bandwidth unknown");
	putchar('\n');
}

static void print_faults(const struct examination *examination)
{
	start_list("Faults");
	for (int i = 0; i < examination->fault_count; i++)
		add_to_list(examination->faults[i]);
	add_to_list(examination->has_series ? "cured, but for any that 'make status' names"
					    : "by its version; 'make status' is exact");
	putchar('\n');
}

static void print_holders(const struct examination *examination)
{
	start_list("In use by");
	if (examination->has_watchdog)
		add_to_list("the NMI watchdog");
	for (int i = 0; i < examination->holder_count && i < MOST_HOLDERS; i++)
		add_to_list(interned("%s (%d)", examination->holders[i].name,
				     examination->holders[i].pid));
	if (examination->holder_count > MOST_HOLDERS)
		add_to_list(interned("%d more", examination->holder_count - MOST_HOLDERS));
	if (!examination->sees_all_programs)
		add_to_list("perhaps programs that you may not see");
	puts(column > INDENT ? "" : "no program");
}

void print_examination(const struct examination *examination)
{
	print_identity(examination);
	print_setup(&examination->setup);
	putchar('\n');
	for (int i = 0; i < examination->finding_count; i++) {
		const struct finding *finding = &examination->findings[i];

		if (finding->advice.step)
			printf("no   %-24s%s\n", finding->title, finding->advice.text);
		else
			printf("yes  %s\n", finding->title);
	}
	putchar('\n');
	print_faults(examination);
	print_holders(examination);
}
