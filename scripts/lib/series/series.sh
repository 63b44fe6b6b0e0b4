# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Reads a series: this release's, or an earlier one's from patches/releases/.

# shellcheck disable=SC2034 # shared, once load_series has run
{
	patches=()
	declare -A feature_of needs_of there_probe fits_probe subject_of
	# By patch, a line for each of its parts: "KIND PATH SOURCE [when|unless PROBE]". KIND is Adds,
	# Replaces or Hook. PATH is in the kernel. SOURCE is the whole file or the hook, under $SOURCES.
	declare -A parts_of=()
	# The same for every release, as "RELEASE PATCH KIND PATH SOURCE". This one is first, and the oldest next.
	ALL_PARTS=$SCRATCH/parts
	SOURCES=$SCRATCH/sources
}

# index_release NAME: prints "RELEASE PATCH Subject TEXT" and the parts, and gives each hook a file.
index_release() {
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

read_table() {
	local name feature needs there fits
	while read -r name feature needs there fits; do
		[[ -f $ROOT/patches/$name.patch && $fits ]] ||
			die "patches/series: the row of $name needs five columns and the file patches/$name.patch"
		patches+=("$name")
		feature_of[$name]=$feature there_probe[$name]=$there fits_probe[$name]=$fits
		needs_of[$name]=${needs//,/ }
		[[ $needs != - ]] || needs_of[$name]=''
	done < <(table_rows "$ROOT/patches/series")
}

load_series() {
	local archive releases=(current) release name kind rest
	require_programs git awk diff flock tar xz
	read_table
	rm -rf "$SOURCES"
	mkdir -p "$SOURCES/hooks"
	ln -s "$ROOT" "$SOURCES/current"
	while IFS= read -r archive; do
		releases+=("$(basename "$archive" .tar.xz)")
		mkdir "$SOURCES/${releases[-1]}"
		tar -xJf "$archive" -C "$SOURCES/${releases[-1]}" --no-same-owner || die "cannot unpack $archive"
	done < <(find "$ROOT/patches/releases" -name '*.tar.xz' | sort -V)
	for release in "${releases[@]}"; do index_release "$release"; done >"$SCRATCH/index"
	while read -r release name kind rest; do
		if [[ $kind == Subject ]]; then
			: "${subject_of[$name]:=$rest}"
		elif [[ $release == current ]]; then
			[[ $kind == Hook || -f $SOURCES/${rest#* } ]] || die "patches/$name.patch names ${rest#* current/}, which does not exist"
			parts_of[$name]+="$kind $rest"$'\n'
		fi
	done <"$SCRATCH/index"
	awk '$3 != "Subject" { print $1, $2, $3, $4, $5 }' "$SCRATCH/index" >"$ALL_PARTS"
}

parts() {
	printf %s "${parts_of[$1]:-}"
}

# Every kernel file that a release may have touched, in any tree.
series_paths() {
	cut -d' ' -f4 "$ALL_PARTS" | sort -u
}
