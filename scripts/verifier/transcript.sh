# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Keeps what the checks ran and saw, masked and cut, for a report. Each line is "KEY TEXT".

TRANSCRIPT=$SCRATCH/transcript
# Small, as a pull request on GitHub takes 65,536 characters.
LINES_AT_EACH_END=20
SAMPLE_LINES_AT_EACH_END=4
LINE_BYTES=300

# Shared: a command that dumps samples sets this.
samples_matching=''

# No colours or control characters, which could also hide an address from the mask.
plain_text() {
	tr '\0' '?' | sed -E 's/\x1b\[[0-9;?]*[a-zA-Z]//g; s/\r$//; s/[\x01-\x08\x0b-\x1f\x7f]/ /g'
}

# Cuts before a word that may be an address: half of one would get past the mask.
cut_long_lines() {
	awk -v most=$LINE_BYTES 'length($0) > most {
		kept = substr($0, 1, most)
		sub(/[0-9a-fA-Fx:.]+$/, "", kept)
		$0 = kept " [" length($0) - length(kept) " bytes cut]"
	} 1'
}

# excerpt FILE LINES_AT_EACH_END
excerpt() {
	local lines
	lines=$(grep -ac '' "$1")
	if ((lines <= 2 * $2 + 1)); then
		cat "$1"
	else
		head -n "$2" "$1"
		echo "[$((lines - 2 * $2)) of $lines lines cut]"
		tail -n "$2" "$1"
	fi | plain_text | cut_long_lines
}

# append KEY: the lines of standard input.
append() {
	sed -E -f "$ROOT/scripts/verifier/mask.sed" -e "s/^/$1 /" >>"$TRANSCRIPT"
}

# transcribe KEY TEXT [KEY TEXT...]
transcribe() {
	[[ ${REPORT:-} ]] || return 0
	while (($#)); do
		plain_text <<<"$2" | append "$1"
		shift 2
	done
}

# As one would type it. Unlike printf's %q, this leaves commas and other alphabets readable.
command_line() {
	local word words=() quote="'\\''"
	for word; do
		[[ $word =~ ^[[:alnum:]_./=,:+^-]+$ ]] || word="'${word//\'/"$quote"}'"
		words+=("$word")
	done
	printf '%s\n' "${words[*]}"
}

# transcribe_command STATUS WORD...: with the files that it wrote. Of a dump of samples, which is
# mostly raw bytes, only the lines that match $samples_matching count.
transcribe_command() {
	local line stdout=out lines=$LINES_AT_EACH_END
	[[ ${REPORT:-} ]] || return 0
	line=$(command_line "${@:2}")
	if [[ $samples_matching ]]; then
		line+=" | grep '$samples_matching'" stdout=samples lines=$SAMPLE_LINES_AT_EACH_END
		grep -a "$samples_matching" out >samples || true
	fi
	echo "status $1" >>"$TRANSCRIPT"
	transcribe command "$line"
	[[ ! -s $stdout ]] || excerpt $stdout $lines | append stdout
	[[ ! -s err ]] || excerpt err $LINES_AT_EACH_END | append stderr
	transcribe_counts
}

# The file "counts" belongs to the last command.
transcribe_counts() {
	[[ -z ${REPORT:-} || ! -s counts ]] || excerpt counts $LINES_AT_EACH_END | append counts
}
