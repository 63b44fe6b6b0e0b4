# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Slow work: what it depends on, where its result is kept, and its log.

# content_sums DIR FIND_ARGUMENT...
content_sums() {
	(cd "$1" && find "${@:2}" -type f -print0 | sort -z | xargs -0r sha256sum)
}

# sum_of_files PATH...: changes with the name or content of any file under the project's PATHs.
sum_of_files() {
	content_sums "$ROOT" "$@" | short_sum
}

# hold_cache_dir DIR [VARIABLE]: waits for another run that has it. VARIABLE gets the descriptor that holds it.
hold_cache_dir() {
	local held
	mkdir -p "$1"
	exec {held}<"$1"
	[[ -z ${2:-} ]] || printf -v "$2" %s "$held"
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

# A compiler that already has a launcher is left as the user gave it.
with_ccache() {
	if [[ $CC != *' '* ]] && command -v ccache >/dev/null; then echo "ccache $CC"; else echo "$CC"; fi
}
