// SPDX-License-Identifier: GPL-2.0-only
#include <inttypes.h>
#include <sys/param.h>

#include "base/json.h"
#include "base/text.h"
#include "print.h"

#define TEXT_ACCESSES 32

static const char *const distance_names[NR_DISTANCES] = { "own_ccx", "other_ccx", "other_node" };

static const char *kind_of(const struct access *access)
{
	return !access->stores ? "read" : access->loads ? "update" : "write";
}

static const char *address_of(const struct shared_line *line)
{
	return interned("0x%016" PRIx64, line->address);
}

static const char *ccx_of(const struct access *access, const char *unknown)
{
	return access->ccx == NO_CCX ? unknown : interned("%" PRIu64, access->ccx);
}

static void print_line_text(const struct shared_line *line, const struct sharing *sharing)
{
	printf("\nLine %s: %.1f%% of that latency, sharing: %s%s\n", address_of(line),
	       percent_of(line->weighted_cycles, sharing->weighted_cycles), line->verdict,
	       line->doubt ? interned(" (%s)", line->doubt) : "");
	printf("  contended loads: %" PRIu64 " from their own CCX, %" PRIu64
	       " from another CCX, %" PRIu64 " from another node\n",
	       line->contended[IN_OWN_CCX], line->contended[IN_OTHER_CCX],
	       line->contended[IN_OTHER_NODE]);
	printf("  %-5s  %-6s %4s %8s %8s %10s  %s\n", "bytes", "access", "ccx", "tid", "samples",
	       "cycles", "function, data");
	for (size_t i = 0; i < line->nr_accesses && i < TEXT_ACCESSES; i++) {
		const struct access *access = &line->accesses[i];

		printf("  %2" PRIu64 "-%-2" PRIu64 "  %-6s %4s %8" PRIu64 " %8" PRIu64 " %10" PRIu64
		       "  %s, %s\n",
		       access->first_byte, access->last_byte, kind_of(access), ccx_of(access, "-"),
		       access->tid, access->samples, access->cycles,
		       (char *)pointer_of(access->symbol), (char *)pointer_of(access->data));
	}
	if (line->nr_accesses > TEXT_ACCESSES)
		printf("  and %zu more; --csv and --json show all\n",
		       line->nr_accesses - TEXT_ACCESSES);
}

static void print_line_csv(const struct shared_line *line, size_t rank)
{
	for (const struct access *at = line->accesses; at < line->accesses + line->nr_accesses;
	     at++) {
		printf("%d,%zu,%s,%s,%" PRIu64 ",%" PRIu64 ",%s,%s,%" PRIu64 ",%" PRIu64 ",",
		       FORMAT_VERSION, rank, address_of(line), line->verdict, at->first_byte,
		       at->last_byte, kind_of(at), ccx_of(at, ""), at->pid, at->tid);
		print_csv_text(stdout, pointer_of(at->symbol));
		putchar(',');
		print_csv_text(stdout, pointer_of(at->data));
		printf(",%" PRIu64 ",%" PRIu64, at->samples, at->cycles);
		for (enum distance distance = 0; distance < NR_DISTANCES; distance++)
			printf(",%" PRIu64, at->contended[distance]);
		putchar('\n');
	}
}

static void print_cost_json(uint64_t cycles, const uint64_t contended[NR_DISTANCES])
{
	print_json_count("cycles", cycles);
	for (enum distance distance = 0; distance < NR_DISTANCES; distance++)
		print_json_count(distance_names[distance], contended[distance]);
}

static void print_line_json(const struct shared_line *line)
{
	print_json_open(NULL, '{');
	print_json_text("address", address_of(line));
	print_json_text("sharing", line->verdict);
	print_json_text("doubt", line->doubt);
	print_cost_json(line->cycles, line->contended);
	print_json_count("weighted_cycles", line->weighted_cycles);
	print_json_open("accesses", '[');
	for (const struct access *at = line->accesses; at < line->accesses + line->nr_accesses;
	     at++) {
		print_json_open(NULL, '{');
		print_json_count("first_byte", at->first_byte);
		print_json_count("last_byte", at->last_byte);
		print_json_text("access", kind_of(at));
		if (at->ccx == NO_CCX)
			print_json_text("ccx", NULL);
		else
			print_json_count("ccx", at->ccx);
		print_json_count("pid", at->pid);
		print_json_count("tid", at->tid);
		print_json_text("sym", pointer_of(at->symbol));
		print_json_text("data", pointer_of(at->data));
		print_json_count("samples", at->samples);
		print_cost_json(at->cycles, at->contended);
		print_json_close('}');
	}
	print_json_close(']');
	print_json_close('}');
}

void print_sharing(const struct recording *recording, const struct sharing *sharing, size_t top,
		   enum output output)
{
	const struct shared_line *lines = sharing->lines;
	const size_t count = MIN(top, sharing->nr_lines);

	if (output == OUTPUT_JSON) {
		open_recording_json(recording);
		print_json_open("lines", '[');
		for (size_t i = 0; i < count; i++)
			print_line_json(&lines[i]);
		print_json_close(']');
		print_json_close('}');
	} else if (output == OUTPUT_CSV) {
		puts("version,line,address,sharing,first_byte,last_byte,access,ccx,pid,tid,sym,data,samples,cycles,own_ccx,other_ccx,other_node");
		for (size_t i = 0; i < count; i++)
			print_line_csv(&lines[i], i + 1);
	} else {
		puts(count ? "Contended cache lines, by the latency of their contended loads"
			   : "No load found its cache line modified by another CPU.");
		for (size_t i = 0; i < count; i++)
			print_line_text(&lines[i], sharing);
	}
}
