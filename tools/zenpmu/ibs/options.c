// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <unistd.h>

#include "base/arguments.h"
#include "base/array.h"
#include "base/text.h"
#include "options.h"
#include "value.h"

#define MOST_VALUES (1 << 28)
#define LARGEST_ALIGN (1 << 30)

static const char usage[] =
	"Usage: zenpmu ibs [OPTION...] [FILE]\n"
	"       zenpmu ibs record [OPTION...] -- COMMAND\n"
	"Summarise the IBS samples of 'perf record --raw-samples'. FILE is perf.data by\n"
	"default, and - is standard input. Without other options, show flags, data\n"
	"sources, page sizes, latencies and the hottest addresses.\n"
	"\n"
	"  -b, --by KEYS           a row for each sym, srcline, inlined, dso, comm, data,\n"
	"                          cgroup, workload, ccx, node or field, with --count and\n"
	"                          --latency\n"
	"      --sort NAME         those rows by share, samples, a key or a latency\n"
	"  -c, --count FIELDS      count the samples for each value; 'all' for all fields\n"
	"  -l, --latency FIELDS    percentiles and a histogram; 'all' for all latencies\n"
	"  -s, --samples           one row per sample, as CSV or with --json as JSON lines\n"
	"  -f, --fields FIELDS     the columns of those rows; implies --samples\n"
	"      --sharing           the cache lines that CPUs take from each other\n"
	"      --folded            call stacks, for a flame graph\n"
	"      --pprof FILE        call stacks, as a profile for pprof\n"
	"      --weight FIELD      weigh those stacks by a latency instead of by share\n"
	"  -w, --where CONDITIONS  only samples that meet all, such as 'DcMissLat>=200' or\n"
	"                          'LdOp=1,DataSrc=DRAM|5'; compare with = != < <= > >=\n"
	"                          Any key will do, as in 'sym=read_*,cgroup!=/'\n"
	"  -u, --unit UNIT         only op or only fetch samples\n"
	"  -n, --top N             only the first N values, rows or cache lines\n"
	"  -a, --align BYTES       count addresses by block: 64 for lines, 4096 for pages\n"
	"      --max-values N      be exact up to N different values of a field (65536;\n"
	"                          overview: 4096)\n"
	"      --symfs DIR         find programs and debug files under DIR\n"
	"      --kallsyms FILE     a copy of /proc/kallsyms, for the kernel's names\n"
	"      --debuginfod        ask the servers of DEBUGINFOD_URLS for debug files\n"
	"      --csv               print CSV\n"
	"      --json              print JSON\n"
	"      --list              show the names of the fields\n"
	"  -h, --help              show this text\n"
	"\n"
	"Lists have commas between their items. Fields have the names of 'perf report -D'.\n";

enum {
	OPTION_MAX_VALUES = 256,
	OPTION_CSV,
	OPTION_JSON,
	OPTION_LIST,
	OPTION_SHARING,
	OPTION_FOLDED,
	OPTION_PPROF,
	OPTION_WEIGHT,
	OPTION_SORT,
	OPTION_SYMFS,
	OPTION_KALLSYMS,
	OPTION_DEBUGINFOD,
};

static const struct option long_options[] = {
	{ "by", required_argument, NULL, 'b' },
	{ "sort", required_argument, NULL, OPTION_SORT },
	{ "sharing", no_argument, NULL, OPTION_SHARING },
	{ "folded", no_argument, NULL, OPTION_FOLDED },
	{ "pprof", required_argument, NULL, OPTION_PPROF },
	{ "weight", required_argument, NULL, OPTION_WEIGHT },
	{ "symfs", required_argument, NULL, OPTION_SYMFS },
	{ "kallsyms", required_argument, NULL, OPTION_KALLSYMS },
	{ "debuginfod", no_argument, NULL, OPTION_DEBUGINFOD },
	{ "count", required_argument, NULL, 'c' },
	{ "latency", required_argument, NULL, 'l' },
	{ "samples", no_argument, NULL, 's' },
	{ "fields", required_argument, NULL, 'f' },
	{ "where", required_argument, NULL, 'w' },
	{ "unit", required_argument, NULL, 'u' },
	{ "top", required_argument, NULL, 'n' },
	{ "align", required_argument, NULL, 'a' },
	{ "max-values", required_argument, NULL, OPTION_MAX_VALUES },
	{ "csv", no_argument, NULL, OPTION_CSV },
	{ "json", no_argument, NULL, OPTION_JSON },
	{ "list", no_argument, NULL, OPTION_LIST },
	{ "help", no_argument, NULL, 'h' },
	{ .name = NULL },
};

void names_add(struct names *names, char *list, const char *option)
{
	names->option = option;
	while (list)
		*append(names->all, names->count) = strsep(&list, ",");
}

static uint64_t parse_count(const char *option, const char *text, uint64_t max)
{
	uint64_t value;

	if (!parse_unsigned(text, &value) || !value || value > max)
		errx(EXIT_USAGE, "%s takes a number from 1 to %" PRIu64 ", not '%s'", option, max,
		     text);
	return value;
}

static enum unit parse_unit(const char *option, const char *text)
{
	for (enum unit unit = 0; unit < NR_UNITS; unit++) {
		const char *pmu = unit_table(unit)->pmu;

		if (!strcmp(text, pmu) || !strcmp(text, pmu + strlen("ibs_")))
			return unit;
	}
	errx(EXIT_USAGE, "%s takes op or fetch, not '%s'", option, text);
}

static void set_output(struct ibs_options *options, enum output output)
{
	if (options->output != OUTPUT_TEXT && options->output != output)
		errx(EXIT_USAGE, "give either --csv or --json");
	options->output = output;
}

static const char *existing(const char *option, const char *path)
{
	if (access(path, R_OK))
		err(EXIT_USAGE, "%s %s", option, path);
	return path;
}

static void apply(struct ibs_options *options, int option, const char *typed)
{
	struct request *request = &options->request;

	switch (option) {
	case 'b':
		names_add(&options->keys, optarg, typed);
		break;
	case OPTION_SHARING:
		options->sharing = true;
		break;
	case OPTION_FOLDED:
		options->folded = true;
		break;
	case OPTION_PPROF:
		options->pprof = optarg;
		break;
	case OPTION_WEIGHT:
		options->weight = optarg;
		break;
	case OPTION_SORT:
		options->sort = optarg;
		break;
	case OPTION_SYMFS:
		options->sources.symfs = existing(typed, optarg);
		break;
	case OPTION_KALLSYMS:
		options->sources.kallsyms = existing(typed, optarg);
		break;
	case OPTION_DEBUGINFOD:
		options->sources.debuginfod = true;
		break;
	case 'c':
		names_add(&request->counts, optarg, typed);
		break;
	case 'l':
		names_add(&request->latencies, optarg, typed);
		break;
	case 'f':
		names_add(&options->fields, optarg, typed);
		options->rows = true;
		break;
	case 's':
		options->rows = true;
		break;
	case 'w':
		*append(options->conditions.all, options->conditions.count) = optarg;
		options->conditions.option = typed;
		break;
	case 'u':
		options->unit = parse_unit(typed, optarg);
		break;
	case 'n':
		request->top = parse_count(typed, optarg, MOST_VALUES);
		break;
	case 'a':
		request->align = parse_count(typed, optarg, LARGEST_ALIGN);
		if (request->align & (request->align - 1))
			errx(EXIT_USAGE, "%s takes a power of two, not '%s'", typed, optarg);
		break;
	case OPTION_MAX_VALUES:
		request->max_values = parse_count(typed, optarg, MOST_VALUES);
		break;
	case OPTION_CSV:
		set_output(options, OUTPUT_CSV);
		break;
	case OPTION_JSON:
		set_output(options, OUTPUT_JSON);
		break;
	case OPTION_LIST:
		columns_print_names();
		finish_output();
		exit(EXIT_SUCCESS);
	case 'h':
		fputs(usage, stdout);
		finish_output();
		exit(EXIT_SUCCESS);
	default:
		errx(EXIT_USAGE, "try 'zenpmu ibs --help'");
	}
}

static void check_together(const struct ibs_options *options)
{
	const struct request *request = &options->request;
	const bool has_stacks = options->folded || options->pprof;
	const char *field_option = request->counts.option ?: request->latencies.option ?:
				   request->align > 1 ? "--align" : NULL;
	static const char *const format_options[] = {
		[OUTPUT_CSV] = "--csv", [OUTPUT_JSON] = "--json"
	};
	const char *top_option = request->top ? "--top" : NULL;
	const char *format_option = format_options[options->output];

	if (options->rows + !!options->keys.count + options->sharing + has_stacks > 1)
		errx(EXIT_USAGE,
		     "give only one of --by, --samples, --sharing, and --folded or --pprof");
	if (options->rows && (field_option || top_option))
		errx(EXIT_USAGE, "%s does not go with %s", options->fields.option ?: "--samples",
		     field_option ?: top_option);
	if (options->sharing && field_option)
		errx(EXIT_USAGE, "--sharing does not go with %s", field_option);
	if (has_stacks && (field_option || top_option || format_option))
		errx(EXIT_USAGE, "%s takes --weight, and does not go with %s",
		     options->folded ? "--folded" : "--pprof",
		     field_option ?: top_option ?: format_option);
	if (options->sort && !options->keys.count)
		errx(EXIT_USAGE, "--sort goes with --by");
	if (options->weight && !has_stacks)
		errx(EXIT_USAGE, "--weight goes with --folded or --pprof");
}

void ibs_options_parse(struct ibs_options *options, int argc, char **argv)
{
	const char *typed;
	int option;

	*options = (struct ibs_options)DEFAULT_IBS_OPTIONS;
	optind = 0;
	while ((option = next_option(argc, argv, "b:c:l:sf:w:u:n:a:h", long_options, &typed)) != -1)
		apply(options, option, typed);
	if (argc - optind > 1)
		errx(EXIT_USAGE, "give one file, not also '%s'", argv[optind + 1]);
	options->path = argv[optind] ?: DEFAULT_RECORDING;
	check_together(options);
}

void ibs_options_free(struct ibs_options *options)
{
	free(options->keys.all);
	free(options->fields.all);
	free(options->conditions.all);
	free(options->request.counts.all);
	free(options->request.latencies.all);
}
