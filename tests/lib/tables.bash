# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# For tests of perf's event tables.

TABLES=tools/perf/pmu-events/arch/x86

# table_runs MAPFILE FAMILY: each run of models as FIRST_MODEL:TABLE. The first matching row counts.
table_runs() {
	/usr/bin/python3 - "$@" <<-'EOF'
		import csv, itertools, re, sys
		rows = [row for row in csv.reader(open(sys.argv[1])) if row and row[0].startswith("AuthenticAMD")]
		def table(model):
		    cpuid = f"AuthenticAMD-{int(sys.argv[2], 16)}-{model:X}"
		    return next((r[2] for r in rows if re.fullmatch(r[0].replace("[:xdigit:]", "0-9A-F"), cpuid)), "none")
		print(*(f"{next(models):02x}:{name.removeprefix('amd')}" for name, models in itertools.groupby(range(256), table)))
	EOF
}

RUNS_OF_17H='00:zen1 30:zen2 50:zen1 60:zen2'
RUNS_OF_19H='00:zen3 10:zen4 20:zen3 60:zen4'
RUNS_OF_1AH='00:zen5 30:zen6 40:zen5 50:zen6 60:zen5 80:zen6 d0:zen5 d8:zen6'

# names_in Event|Metric DIRECTORY
names_in() {
	jq -r ".[].$1Name // empty" "$2"/*.json
}
