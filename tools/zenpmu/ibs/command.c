// SPDX-License-Identifier: GPL-2.0-only
/* zenpmu ibs, and zenpmu ibs record. */
#include "base/text.h"
#include "command.h"
#include "record-options.h"
#include "run.h"
#include "views.h"

/* With its headings and the advice, this fills a screen of 24 lines. */
#define BUSIEST_FUNCTIONS 12

static const struct ibs_view *view_for(const struct ibs_options *options)
{
	if (options->rows)
		return &rows_view;
	if (options->keys.count)
		return &groups_view;
	if (options->sharing)
		return &sharing_view;
	if (options->folded || options->pprof)
		return &stacks_view;
	if (options->request.counts.count || options->request.latencies.count ||
	    options->conditions.count || options->unit == UNIT_FETCH)
		return &summary_view;
	return &overview_view;
}

static int record_and_show(int argc, char **argv)
{
	char keys[] = "sym,dso", latencies[] = "DcMissLat";
	struct ibs_options options = DEFAULT_IBS_OPTIONS;
	struct record_options request;
	const char *file;
	int status;

	record_options_parse(&request, argc, argv);
	status = record(&request);
	options.path = request.path;
	names_add(&options.keys, keys, "record");
	names_add(&options.request.latencies, latencies, "record");
	options.request.top = BUSIEST_FUNCTIONS;
	options.sort = "share";
	ibs_run(&options, &groups_view, NULL);
	ibs_options_free(&options);

	file = strcmp(request.path, DEFAULT_RECORDING) ? shell_word(request.path) : "";
	printf("\nWho waits for which data:      zenpmu ibs --by sym,data --latency DcMissLat %s\n"
	       "Flags, sources and latencies:  zenpmu ibs %s\n",
	       file, file);
	finish_output();
	return status;
}

int cmd_ibs(int argc, char **argv)
{
	struct ibs_options options;

	if (argc > 1 && !strcmp(argv[1], "record"))
		return record_and_show(argc - 1, argv + 1);
	ibs_options_parse(&options, argc, argv);
	ibs_run(&options, view_for(&options), NULL);
	ibs_options_free(&options);
	return EXIT_SUCCESS;
}
