# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Messages, options and scratch space. Every command sources this first, so no library has to.

set -euo pipefail
shopt -s inherit_errexit nullglob
export LC_ALL=C
# Our make's variables must not override the kernel's, nor a caller's repository stand in for ours.
unset MAKEFLAGS MAKELEVEL MFLAGS GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE CDPATH
umask 022

# shellcheck disable=SC2034 # shared
{
	ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/../..")
	SERIES_VERSION=$(tr -d '\r\n' <"$ROOT/VERSION")
	# Of manifest.json, which the builds write and the installer reads.
	MANIFEST_FORMAT=1
	CACHE=$(realpath -m "${ZENPMU_CACHE:-${XDG_CACHE_HOME:-${HOME:-}/.cache}/zenpmu}")
	BUILD=$(realpath -m "${BUILD:-$ROOT/build}")
	JOBS=${JOBS:-$(nproc)}
	CC=${CC:-gcc}
	SCRATCH=$(mktemp -d -t zenpmu.XXXXXXXX)
}
[[ ${DRY_RUN:-} != 0 ]] || unset DRY_RUN

say() {
	printf 'zenpmu: %s\n' "$*" >&2
}

warn() {
	say "warning: $*"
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

problem_count() {
	echo ${#problems[@]}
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

require_programs() {
	local problems=()
	have_programs "$@" || stop_on_problems "programs are missing; 'make setup' installs them"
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

# read_options 'NAME... NAME:...' ARGUMENT...: --dry-run sets DRY_RUN to 1, and --sign-key=FILE sets
# SIGN_KEY, whose name has the colon. A switch that is off is empty. What is left goes to $operands.
read_options() {
	local name parsed longs=${1,,}
	for name in $1; do
		[[ $name == *: || ${!name:-0} == [01] ]] || die "$name= takes 1 or 0"
		[[ $name == *: || ${!name:-} == 1 ]] || printf -v "$name" ''
	done
	if ! parsed=$(getopt -n zenpmu -o h -l "help ${longs//_/-}" -- "${@:2}" 2>"$SCRATCH/getopt"); then
		usage
		die "$(sed -E "s/^zenpmu: //; s/unrecognized option '(.*)'/unexpected argument: \1/
			s/option '(.*)' requires an argument/\1 needs a value/; q" "$SCRATCH/getopt")"
	fi
	longs=" $1 "
	eval "set -- $parsed"
	while [[ $1 != -- ]]; do
		name=${1#--} name=${name//-/_} name=${name^^}
		if [[ $longs == *" $name: "* ]]; then
			[[ $2 && $2 != --* ]] || die "$1 needs a value"
			printf -v "$name" %s "$2"
			shift
		elif [[ $longs == *" $name "* ]]; then
			printf -v "$name" 1
		else
			no_arguments "$1"
		fi
		shift
	done
	# shellcheck disable=SC2034 # the result
	operands=("${@:2}")
}

# Prints when the project last changed, in seconds. What is dated with it is the same for everyone.
project_time() {
	if [[ ${SOURCE_DATE_EPOCH:-} ]]; then
		echo "$SOURCE_DATE_EPOCH"
	elif [[ -e $ROOT/.git ]]; then
		git -C "$ROOT" log -1 --no-show-signature --format=%ct
	else
		date -r "$ROOT/VERSION" +%s
	fi
}

# make leaves the ~ of KERNEL=~/linux as it is.
expand_home() {
	printf '%s\n' "${1/#\~\//$HOME/}"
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
