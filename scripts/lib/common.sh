# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Messages, scratch space, the cache and logged commands. Every script sources this first.

set -euo pipefail
shopt -s inherit_errexit nullglob
export LC_ALL=C
# Our make's variables must not override the kernel's, nor a caller's repository stand in for ours.
unset MAKEFLAGS MAKELEVEL MFLAGS GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE CDPATH
umask 022

ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
SERIES_VERSION=$(tr -d '\r\n' <"$ROOT/VERSION")
# Of manifest.json, which the builds write and the installer reads.
MANIFEST_FORMAT=1
CACHE=$(realpath -m "${ZENPMU_CACHE:-${XDG_CACHE_HOME:-${HOME:-}/.cache}/zenpmu}")
BUILD=$(realpath -m "${BUILD:-$ROOT/build}")
JOBS=${JOBS:-$(nproc)}
[[ ${DRY_RUN:-} != 0 ]] || unset DRY_RUN

say() {
	printf 'zenpmu: %s\n' "$*" >&2
}

# die WHAT_FAILED [WHAT_TO_DO...]
die() {
	say "error: $1"
	(($# == 1)) || printf '  %s\n' "${@:2}" >&2
	exit 1
}

# Preconditions are collected, so that one run names them all.
problems=()

problem() {
	problems+=("- $*")
}

stop_on_problems() {
	((${#problems[@]} == 0)) || die "$1" "${problems[@]}"
}

# have_programs PROGRAM...: each one that is missing is a problem.
have_programs() {
	local program before=${#problems[@]}
	for program; do
		command -v "$program" >/dev/null || problem "$program is not installed"
	done
	((${#problems[@]} == before))
}

exit_handlers=()

at_exit() {
	exit_handlers=("$1" "${exit_handlers[@]}")
}

run_exit_handlers() {
	local status=$? handler
	trap '' INT TERM HUP
	for handler in "${exit_handlers[@]}"; do
		("$handler") || status=1
	done
	rm -rf "$SCRATCH"
	exit "$status"
}

SCRATCH=$(mktemp -d -t zenpmu.XXXXXXXX)
trap run_exit_handlers EXIT
trap 'exit 129' HUP
trap 'exit 130' INT
trap 'exit 143' TERM

# Prints the opening comment of the running script.
usage() {
	sed -n '3,/^[^#]/s/^# \{0,1\}//p' "$0" | grep -v '^shellcheck'
}

# For the commands that are steered by variables alone.
no_arguments() {
	(($#)) || return 0
	usage
	[[ $1 == --help || $1 == -h ]] || die "unexpected argument: $1"
	exit 0
}

# The rows of a table file, without comments and blank lines.
table_rows() {
	sed -e 's/\r$//' -e '/^\s*\(#\|$\)/d' "$1"
}

short_sum() {
	local sum
	sum=$(sha256sum)
	echo "${sum:0:10}"
}

file_sum() {
	sha256sum <"$1" | cut -d' ' -f1
}

# content_sums DIR FIND_ARGUMENT...
content_sums() {
	(cd "$1" && find "${@:2}" -type f -print0 | sort -z | xargs -0r sha256sum)
}

# sum_of_files PATH...: changes with the name or content of any file under the project's PATHs.
sum_of_files() {
	content_sums "$ROOT" "$@" | short_sum
}

# Holds DIR by the descriptor $held, waiting for another run that has it.
hold_cache_dir() {
	mkdir -p "$1"
	exec {held}<"$1"
	flock -n "$held" && return
	say "waiting for another run to finish with $1"
	flock -w 14400 "$held" || die "$1 is still in use after four hours"
}

# cached DIR COMMAND...: unless DIR exists, COMMAND fills it. It gets the directory to fill as
# its last argument, and DIR appears only when it has succeeded.
cached() {
	local dir=$1
	[[ -d $dir ]] && return
	(
		# Not the directory being filled, which is renamed under those who come to wait.
		hold_cache_dir "${dir%/*}/.locks/${dir##*/}"
		[[ -d $dir ]] && exit
		rm -rf "$dir.part"
		mkdir "$dir.part"
		"${@:2}" "$dir.part"
		mv "$dir.part" "$dir"
	)
}

# Passes its input on, and says every so often how far it has come.
show_progress() {
	local line count=0 next=$((SECONDS + 20))
	while IFS= read -r line || [[ $line ]]; do
		printf '%s\n' "$line"
		count=$((count + 1))
		if ((SECONDS >= next)); then
			printf '  [%d steps] %.90s\n' "$count" "$line" >&2
			next=$((SECONDS + 20))
		fi
	done
}

# A parallel build buries the cause under what followed from it.
first_error() {
	grep -m1 -A4 -E '(^|: )(fatal error|error|Error|ERROR):|undefined reference|\*\*\* |No space left|^E: ' "$1" ||
		tail -n 15 "$1"
}

# logged WHAT LOG COMMAND...
logged() {
	local what=$1 log=$2
	say "$what"
	mkdir -p "${log%/*}"
	"${@:3}" </dev/null 2>&1 | show_progress >"$log" && return
	first_error "$log" >&2
	die "failed while $what" "The whole log is $log"
}

# with_ccache COMPILER: a compiler that already has a launcher is left as the user gave it.
with_ccache() {
	if [[ $1 != *' '* ]] && command -v ccache >/dev/null; then echo "ccache $1"; else echo "$1"; fi
}
