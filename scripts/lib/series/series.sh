# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Reads the series: as it is now, and in each earlier state.

. "$ROOT/scripts/lib/series/releases.sh"

# shellcheck disable=SC2034 # shared, once load_series has run
{
	patches=()
	declare -A feature_of needs_of there_probe fits_probe subject_of
	# By patch: the features that bring it along, its own included.
	declare -A picked_by
	# By patch, a line for each of its parts: "KIND PATH SOURCE [when|unless PROBE]". KIND is Adds,
	# Replaces or Hook. PATH is in the kernel. SOURCE is the whole file or the hook, under $SOURCES.
	declare -A parts_of=()
	# The same for every state, as "RELEASE PATCH KIND PATH SOURCE SUM". RELEASE is "current" or the
	# number of a state. The newest come first.
	ALL_PARTS=$SCRATCH/parts
	SOURCES=$SCRATCH/sources
}

# index_project NAME: for the project in $SOURCES/NAME, prints "NAME PATCH Subject TEXT" and the parts,
# and gives each hook a file.
index_project() {
	local stems
	mapfile -t stems < <(table_rows "$SOURCES/$1/patches/series" | awk '{ print $1 ".patch" }')
	((${#stems[@]})) || return 0
	(cd "$SOURCES/$1/patches" && awk -v release="$1" -v sources="$SOURCES/" '
		FNR == 1 { patch = FILENAME; sub(/\.patch$/, "", patch); in_header = 1 }
		in_header && /^Subject: / { print release, patch, "Subject", substr($0, 10) }
		in_header && /^(Adds|Replaces): / { print release, patch, substr($1, 1, length($1) - 1), $NF, release "/" $2 }
		in_header { in_header = $0 != "---"; next }
		/^# / { condition = " " $2 " " $3; next }
		/^--- a\// {
			close(sources hook)
			hook = "hooks/" release "-" ++count
			print release, patch, "Hook", substr($2, 3), hook condition
			condition = ""
		}
		{ print >(sources hook) }' "${stems[@]}")
}

# parts_with_sums INDEX: prints its rows as $ALL_PARTS has them.
parts_with_sums() {
	awk '$3 != "Subject" && !seen[$5]++ { print $5 }' "$1" | env -C "$SOURCES" xargs -r sha256sum |
		awk 'FILENAME == "-" { sum[$2] = $1; next } $3 != "Subject" { print $1, $2, $3, $4, $5, sum[$5] }' - "$1"
}

# shellcheck disable=SC2034 # shared
read_table() {
	local name features needs there fits
	while read -r name features needs there fits; do
		[[ -f $ROOT/patches/$name.patch && $fits ]] ||
			die "patches/series: the row of $name needs five columns and the file patches/$name.patch"
		patches+=("$name")
		feature_of[$name]=${features%%,*} picked_by[$name]=${features//,/ }
		there_probe[$name]=$there fits_probe[$name]=$fits
		needs_of[$name]=${needs//,/ }
		[[ $needs != - ]] || needs_of[$name]=''
	done < <(table_rows "$ROOT/patches/series")
}

# shellcheck disable=SC2034 # shared
load_series() {
	local name kind rest
	require_programs git awk diff flock
	read_table
	rm -rf "$SOURCES"
	mkdir -p "$SOURCES/hooks"
	ln -s "$ROOT" "$SOURCES/current"
	{
		index_project current
		unpack_releases "$SOURCES/earlier" | sort -s -k1,1nr
	} >"$SCRATCH/index"
	while read -r _ name kind rest; do
		if [[ $kind == Subject ]]; then
			subject_of[$name]=$rest
		else
			[[ $kind == Hook || -f $SOURCES/${rest#* } ]] || die "patches/$name.patch names ${rest#* current/}, which does not exist"
			parts_of[$name]+="$kind $rest"$'\n'
		fi
	done < <(awk '$3 == "Subject" ? !seen[$2]++ : $1 == "current"' "$SCRATCH/index")
	parts_with_sums "$SCRATCH/index" >"$ALL_PARTS"
}

# Every kernel file that a release may have touched, in any tree.
series_paths() {
	awk '!seen[$4]++ { print $4 }' "$ALL_PARTS" | sort
}
