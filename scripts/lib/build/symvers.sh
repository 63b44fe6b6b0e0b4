# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Compares Module.symvers files. A line is: CRC, symbol, module, kind of export and namespace.

SYMVERS_LINE=$'^0x[0-9a-f]{8}\t\\S+\t\\S+\tEXPORT_\\w+(\t\\S+)?$'
# A distribution's kernel has about 2 MiB.
SYMVERS_LIMIT_BYTES=$((64 << 20))

# read_symvers FILE OUTPUT: for each symbol, its name, a tab and the rest.
read_symvers() {
	local text=$SCRATCH/symvers damaged
	[[ -r $1 && ! -d $1 ]] || die "cannot read $1"
	# Ends early: only at the limit, which is an error either way.
	if ! zcat -f <"$1" | head -c $SYMVERS_LIMIT_BYTES >"$text" || (($(wc -c <"$text") == SYMVERS_LIMIT_BYTES)); then
		die "$1 is a damaged gzip file, or has $((SYMVERS_LIMIT_BYTES >> 20)) MiB or more"
	fi
	sed -i -E '1s/^\xef\xbb\xbf//; s/\s+$//' "$text"
	if damaged=$(grep -anvE -m1 "$SYMVERS_LINE|^$" "$text" | cut -d: -f1); then
		die "line $damaged of $1 is not a line of a Module.symvers" \
			"The file must be plain or gzipped, with tabs between CRC, symbol, module and kind of export."
	fi
	# Without versions every CRC is 0, and any two builds would look alike.
	grep -qE '^0x0*[1-9a-f]' "$text" || die "$1 has no symbol versions" "It must come from a build with CONFIG_MODVERSIONS=y."
	awk -F'\t' 'NF { print $2 "\t" $1, $3, $4 ($5 == "" ? "" : " " $5) }' "$text" | sort -u >"$2"
}

# compare_symvers BEFORE AFTER: prints what differs, and fails if anything does.
compare_symvers() {
	local total count
	read_symvers "$1" "$SCRATCH/before"
	read_symvers "$2" "$SCRATCH/after"
	join -t$'\t' -a1 -a2 -e- -o0,1.2,2.2 "$SCRATCH/before" "$SCRATCH/after" >"$SCRATCH/both"
	awk -F'\t' '$2 == "-" { print "added   " $1 ": " $3; next }
		$3 == "-" { print "removed " $1 ": " $2; next }
		$2 != $3 { print "changed " $1 ": " $2 " -> " $3 }' "$SCRATCH/both" | tee "$SCRATCH/differences"
	total=$(wc -l <"$SCRATCH/both")
	count=$(wc -l <"$SCRATCH/differences")
	((count == 0)) || die "the kABI differs in $count of $total exported symbols"
	echo "The kABI is the same: $total exported symbols, with equal CRCs."
}
