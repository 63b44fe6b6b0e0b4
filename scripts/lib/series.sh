# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Reads patches/series, and joins a stored patch with its whole files into an ordinary one.

AMD=arch/x86/events/amd

# Probes ask a tree's code, through tree_has and tree_text: version numbers and commit subjects
# prove nothing in a vendor tree. Those that hold for stock 6.6.y also add themselves here.
TRUE_FOR_STOCK=()
for probes in "$ROOT"/patches/probes/*.sh; do
	# shellcheck source=/dev/null
	. "$probes"
done

AUTHOR='zenpmu <zenpmu@zenpmu.invalid>'
# Of everything that is left in a user's tree: commit trailers, the record and the journal.
TREE_FORMAT=1

patches=()
declare -A feature_of needs_of there_probe fits_probe subject_of files_of

# files_of gets a line for each whole file: Adds or Replaces, its path here, its path in the kernel.
load_header() {
	local field rest
	while read -r field rest && [[ $field != --- ]]; do
		case $field in
		Subject:) subject_of[$1]=$rest ;;
		Adds: | Replaces:) files_of[$1]+="${field%:} ${rest%% *} ${rest##* }"$'\n' ;;
		esac
	done <"$ROOT/patches/$1.patch"
}

load_series() {
	local name feature needs there fits
	while read -r name feature needs there fits; do
		[[ -f $ROOT/patches/$name.patch && $fits ]] ||
			die "patches/series: the row of $name needs five columns and the file patches/$name.patch"
		patches+=("$name")
		feature_of[$name]=$feature
		needs_of[$name]=${needs//,/ }
		there_probe[$name]=$there
		fits_probe[$name]=$fits
		load_header "$name"
	done < <(table_rows "$ROOT/patches/series")
}

# probe NAME: asks $tree, or answers for stock 6.6.y if there is none.
probe() {
	declare -F "$1" >/dev/null || die "patches/probes/ has no probe $1"
	if [[ ${tree:-} ]]; then
		"$1"
	else
		[[ " ${TRUE_FOR_STOCK[*]} " == *" $1 "* ]]
	fi
}

whole_files() {
	printf %s "${files_of[$1]:-}"
}

# The files that the diffs in FILE... change, create or delete.
paths_in() {
	sed -nE 's,^(--- a|\+\+\+ b)/(\S+).*,\2,p' /dev/null "$@" | sort -u
}

# Every kernel file that the series may touch, in any tree.
series_paths() {
	local stems=("${patches[@]/#/"$ROOT"/patches/}")
	paths_in "${stems[@]/%/.patch}"
	printf %s "${files_of[@]}" | cut -d' ' -f3
}

# The files and directories that status and apply read, so that a tree can be cut down to them.
consulted_paths() {
	series_paths
	printf '%s\n' Makefile Kbuild $AMD {include/linux,arch/x86/include/asm}/perf_event.h arch/x86/kernel/cpu/amd.c \
		tools/perf/{arch/x86/util,util/amd-sample-raw.c} "$TABLES"/amdzen{4,5,6}
}

# The line "# when PROBE" or "# unless PROBE" limits the next file's hook to some trees.
hook_is_for_tree() {
	case $1 in
	'# when '*) probe "${1##* }" ;;
	'# unless '*) ! probe "${1##* }" ;;
	esac
}

hooks_of() {
	local line condition='' wanted=''
	while IFS= read -r line; do
		case $line in
		'# '*)
			condition=$line
			continue
			;;
		'--- a/'*)
			if hook_is_for_tree "$condition"; then wanted=1; else wanted=''; fi
			condition=''
			;;
		esac
		[[ -z $wanted ]] || printf '%s\n' "$line"
	done < <(sed '1,/^---$/d' "$ROOT/patches/$1.patch")
}

# file_diff PATH OLD NEW [CONTEXT]
file_diff() {
	diff -U"${4:-3}" --label "a/$1" --label "b/$1" "$2" "$3" || (($? == 1))
}

# diff_of NAME [BASE]: a file that the patch may replace is compared with the one in BASE.
diff_of() {
	local kind ours path lines
	hooks_of "$1"
	while read -r kind ours path; do
		[[ -f $ROOT/$ours ]] || die "patches/$1.patch names $ours, which does not exist"
		if [[ $kind == Replaces && ${2:-} && -f $2/$path ]]; then
			file_diff "$path" "$2/$path" "$ROOT/$ours"
			continue
		fi
		[[ ! -x $ROOT/$ours ]] || printf 'diff --git a/%s b/%s\nnew file mode 100755\n' "$path" "$path"
		mapfile -t lines <"$ROOT/$ours"
		printf -- '--- /dev/null\n+++ b/%s\n@@ -0,0 +1,%d @@\n' "$path" ${#lines[@]}
		printf '+%s\n' "${lines[@]}"
	done < <(whole_files "$1")
}

# Sums the lines gained and lost, which neither a rebase nor another diff algorithm changes.
change_sum() {
	awk '/^(--- (a\/|\/dev\/null)|\+\+\+ (b\/|\/dev\/null))/ { body = 1; next }
		body && /^[+-]/ { net[substr($0, 2)] += /^\+/ ? 1 : -1 }
		END { for (line in net) if (net[line]) print net[line], line }' "$1" | sort | short_sum
}

# mail_of NAME DIFF_FILE NUMBER TOTAL
mail_of() {
	printf 'From %040d Mon Sep 17 00:00:00 2001\n' 0
	printf 'From: %s\nSubject: [PATCH %d/%d] %s\n' "$AUTHOR" "$3" "$4" "${subject_of[$1]}"
	sed -E '1d; /^---$/,$d; /^(Adds|Replaces): /d' "$ROOT/patches/$1.patch"
	printf 'Zenpmu-Patch: %s format=%d series=%s sum=%s\n' \
		"$1" $TREE_FORMAT "$SERIES_VERSION" "$(change_sum "$2")"
	[[ -z ${signer:-} ]] || printf 'Signed-off-by: %s\n' "$signer"
	echo ---
	cat "$2"
}

# Decides which patches the tree gets: fills $chosen, and $state for the others.
chosen=()
declare -A state

choose_patches() {
	local -A needed=()
	local i name need
	chosen=()
	for ((i = ${#patches[@]} - 1; i >= 0; i--)); do
		name=${patches[i]}
		if [[ ${there_probe[$name]} != - ]] && probe "${there_probe[$name]}"; then
			state[$name]='already there'
		elif [[ ${fits_probe[$name]} != - ]] && ! probe "${fits_probe[$name]}"; then
			state[$name]='not for this tree'
		elif [[ ${feature_of[$name]} != - || ${needed[$name]:-} ]]; then
			chosen=("$name" "${chosen[@]}")
			for need in ${needs_of[$name]}; do needed[$need]=1; done
		fi
	done
}

# write_chosen DIR [BASE]: as numbered mails, whose names go to $mail_file.
declare -A mail_file

write_chosen() {
	local name number=0
	mkdir -p "$1"
	for name in "${chosen[@]}"; do
		number=$((number + 1))
		printf -v "mail_file[$name]" '%s/%04d-zenpmu-%s.patch' "$1" $number "${name//\//-}"
		diff_of "$name" "${2:-}" >"$SCRATCH/diff"
		mail_of "$name" "$SCRATCH/diff" $number ${#chosen[@]} >"${mail_file[$name]}"
	done
}

load_series
