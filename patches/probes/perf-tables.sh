# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Probes for perf's event tables.

. "$ROOT/scripts/lib/series/tree.sh"

JEVENTS=tools/perf/pmu-events/jevents.py
TABLES=tools/perf/pmu-events/arch/x86

TRUE_FOR_STOCK+=(makes_tables_by_script jevents_lacks_both has_zen4_table zen4_umc_fits zen5_tables_fit zen6_tables_fit)

makes_tables_by_script() {
	tree_has $JEVENTS . || because "its perf has the older generator of event tables, which cannot read ours"
}

jevents_has_umc() {
	tree_has $JEVENTS "'UMCPMC'"
}

jevents_has_l3_fields() {
	tree_has $JEVENTS "'SliceId'"
}

has_jevents_keys() {
	jevents_has_umc && jevents_has_l3_fields
}

jevents_lacks_both() {
	! jevents_has_umc && ! jevents_has_l3_fields
}

jevents_lacks_only_umc() {
	! jevents_has_umc && jevents_has_l3_fields
}

jevents_lacks_only_l3_fields() {
	jevents_has_umc && ! jevents_has_l3_fields
}

# The quoted names of the events and metrics that the JSON on standard input defines.
defined_names() {
	sed -nE 's/.*"(Event|Metric)Name"\s*:\s*("[^"]*").*/\2/p'
}

our_names() {
	cat "$ROOT/$TABLES/$1"/*.json | defined_names
}

# table_text DIRECTORY
table_text() {
	local file
	for file in "$tree/$TABLES/$1"/*.json; do tree_text "${file#"$tree"/}"; done
}

has_our_names() {
	! grep -qvxFf <(table_text "$1" | defined_names) <(our_names "$1")
}

# table_fits PATCH DIRECTORY: a file of the tree's that none of ours replaces stays. If it defines
# one of our names, perf would have that event twice, so this is a conflict for the user to settle.
table_fits() {
	local file kept=() repeating
	makes_tables_by_script || return
	for file in "$tree/$TABLES/$2"/*.json; do
		[[ -e $ROOT/$TABLES/$2/${file##*/} ]] || kept+=("$file")
	done
	((${#kept[@]})) || return 0
	repeating=$(grep -lFf <(our_names "$2" | sed 's/^/Name": /') "${kept[@]}" | sed 's,.*/,,' | paste -sd' ') || return 0
	misfit "$1" "would repeat events or metrics of $repeating in $TABLES/$2" \
		"Delete those files, or the entries that zenpmu's tables also have: see docs/use/events.md."
}

has_zen4_table() {
	[[ -f $tree/$TABLES/amdzen4/cache.json ]] || because "its perf has no table for Zen 4"
}

has_zen4_l3_fields() {
	tree_has $TABLES/amdzen4/cache.json '"SliceId"'
}

has_zen4_fixes() {
	has_zen4_l3_fields &&
		tree_text $TABLES/amdzen4/cache.json | sed -n '/"ls_inef_sw_pref\.all"/,/}/p' | grep '"BriefDescription"' >/dev/null
}

has_zen4_umc() {
	has_our_names amdzen4
}

zen4_umc_fits() {
	table_fits perf/tables-zen4-umc amdzen4
}

has_zen5_tables() {
	has_our_names amdzen5
}

zen5_tables_fit() {
	table_fits perf/tables-zen5 amdzen5
}

# The first Zen 6 tables gave the three causes of this stall one and the same mask.
has_zen6_tables() {
	has_our_names amdzen6 &&
		(($(tree_text $TABLES/amdzen6/floating-point.json | sed -n '/"fp_nsq_read_stalls\./,/}/p' |
			grep -o '"0x0[248]"' | sort -u | wc -l) == 3))
}

zen6_tables_fit() {
	table_fits perf/tables-zen6 amdzen6
}

has_table_models() {
	tree_has $TABLES/mapfile.csv '^AuthenticAMD-26-.*D\[0[-1-6]+7\].*,amdzen5,'
}
