# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Holds the counts of "zenpmu ibs" against the text of "perf report -D".

# Lines of "COUNT UNIT FIELD VALUE", from the text alone: this knows no field table.
counts_in_dump() {
	perl -ne '
		my ($label, $register, $rest) = /^((?:ic_)?[Ii]bs\w+):\t([0-9a-f]{16})(.*)/ or next;
		$unit = $1 if $label =~ /^(ibs_op|ibs_fetch)_ctl$/;
		print "$unit $label 0x$register\n";
		print "$unit DataSrc $1\n" if $rest =~ s/ DataSrc (.*)//;
		$rest =~ s/ bytes//;
		print "$unit $1 $2\n" while $rest =~ /(\S+) +(\S+)/g;
	' | sort | uniq -c | sed 's/^ *//' | sort
}

# The same, from "zenpmu ibs --count all --csv". The dump has no number before a page size.
counts_in_csv() {
	awk -F, '$4 == "count" { print $7, $2, $3, ($6 == "" ? $5 : $3 ~ /PageSize|PgSz/ ? $6 : $5 "=" $6) }' | sort
}

# agrees SCENARIO LEAST_SAMPLES, in the boot called "recordings". The scenario prints both outputs.
# shellcheck disable=SC2154 # set by result
agrees() {
	result recordings "$1" | grep -vE '^(1,|(ic_)?[Ii]bs)'
	result recordings "$1" >/dev/null
	((status == 0))
	in_range "$(grep -cE '^ibs_(op|fetch)_ctl:' <<<"$output")" "$2" 100000
	diff <(counts_in_dump <<<"$output") <(counts_in_csv <<<"$output")
}
