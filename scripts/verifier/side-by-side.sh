# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Usage: bash side-by-side.sh NAME CGROUP COMMAND... [and NAME CGROUP COMMAND...]...
# Runs the commands at once, each in its cgroup unless that is "-". Each line of their output gets
# the NAME, and an underscore, in front. Fails if one of them does.

set -o pipefail

run_one() {
	{ [[ $2 == - ]] || echo $BASHPID >"$2/cgroup.procs" && exec "${@:3}"; } | sed "s/^/$1_/"
}

words=() children=()
for word in "$@" and; do
	if [[ $word == and ]]; then
		run_one "${words[@]}" &
		words=() children+=($!)
	else
		words+=("$word")
	fi
done
for child in "${children[@]}"; do
	wait "$child" || exit
done
