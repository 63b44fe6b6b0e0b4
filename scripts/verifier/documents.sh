# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Writes the transcript and the machine's description into $REPORT, as JSON and as Markdown.

. "$ROOT/scripts/verifier/machine.sh"
. "$ROOT/scripts/verifier/transcript.sh"

DOCUMENTS=(zenpmu-report.json zenpmu-report.md)

# The directory is only made at the end, so that an interrupted run leaves nothing.
plan_documents() {
	local existing name
	command -v jq >/dev/null || problem "a report needs jq: install it"
	REPORT=$(realpath -m -- "$REPORT")
	existing=$REPORT
	while [[ ! -e $existing ]]; do existing=$(dirname "$existing"); done
	[[ -d $existing && -w $existing ]] || problem "cannot write a report: $existing is not a writable directory"
	for name in "${DOCUMENTS[@]}"; do
		[[ ! -d $REPORT/$name ]] || problem "cannot write a report: $REPORT/$name is a directory"
	done
}

as_json() {
	jq -Rn -f "$ROOT/scripts/verifier/json.jq" \
		--arg created "$(date -u +%Y-%m-%dT%H:%M:%SZ)" --arg ran_on "$platform" --arg verifier "$SERIES_VERSION" \
		--arg cpu "$(cpuinfo 'model name')" --arg generation "$generation" --arg family "$(cpuinfo 'cpu family')" \
		--arg model "$(cpuinfo model)" --arg stepping "$(cpuinfo stepping)" --arg microcode "$(cpuinfo microcode)" \
		--arg leaves "$leaves" \
		--arg release "$(uname -r)" --arg build "$(uname -v)" --arg off "$(booted_with_series_off && echo 1)" \
		--arg drivers "$(dmesg 2>/dev/null | sed -n 's/.*zenpmu: \(.* for Zen [0-9]*\)$/\1/p')" \
		--arg perf "$PERF" --arg perf_version "${PERF:+$(perf_version)}" \
		--arg uid $EUID --arg paranoid "$paranoid" \
		--arg first_rate "$first_sample_rate" --arg last_rate "$(sample_rate)" <"$TRANSCRIPT"
}

# Neither a signal nor a full disk may leave half a report in place of an older one.
publish_documents() (
	trap '' INT TERM HUP
	mkdir -p "$REPORT" && staging=$(mktemp -d "$REPORT/.zenpmu.XXXXXXXX") || exit
	trap 'rm -rf "$staging"' EXIT
	cp "${DOCUMENTS[@]/#/"$SCRATCH/"}" "$staging" && mv -f "$staging"/* "$REPORT"
)

write_documents() {
	as_json >"$SCRATCH/${DOCUMENTS[0]}" &&
		jq -r -f "$ROOT/scripts/verifier/markdown.jq" <"$SCRATCH/${DOCUMENTS[0]}" >"$SCRATCH/${DOCUMENTS[1]}" &&
		publish_documents && say "wrote $REPORT/${DOCUMENTS[0]} and ${DOCUMENTS[1]}" && return
	die "cannot write the report into $REPORT"
}
