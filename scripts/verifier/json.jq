# SPDX-License-Identifier: GPL-2.0-only
# Turns the lines of a transcript into the report that docs/reference/formats.md describes.

def text: if . == "" then null else . end;
def number: tonumber? // null;
def positive: tonumber | if . > 0 then . else null end;

def add_line($key; $text):
	if $key == "id" then . + [{id: $text, title: null, result: null, detail: null, commands: []}]
	elif $key == "title" or $key == "result" or $key == "detail" then .[length - 1][$key] = $text
	elif $key == "status" then
		.[length - 1].commands += [{command: [], status: ($text | tonumber), stdout: [], stderr: [], counts: []}]
	else .[length - 1].commands |= (.[length - 1][$key] += [$text])
	end;

reduce (inputs | split(" ")) as $words ([]; add_line($words[0]; $words[1:] | join(" ")))
| map(.commands |= map(.command |= join("\n")))
| (reduce .[].result as $result ({pass: 0, fail: 0, skip: 0}; .[$result] += 1)) as $totals
| {
	format: 1,
	created: $created,
	ran_on: $ran_on,
	result: (if $totals.fail > 0 then "fail" elif $totals.pass > 0 then "pass" else "skip" end),
	totals: $totals,
	cpu: {
		name: $cpu,
		zen: ($generation | positive),
		family: ($family | number),
		model: ($model | number),
		stepping: ($stepping | number),
		microcode: ($microcode | text),
		cpuid: ($leaves | split("\n") | map(split(" ") | map("0x" + .)
			| {key: .[0], value: {eax: .[1], ebx: .[2], ecx: .[3], edx: .[4]}}) | from_entries)
	},
	kernel: {
		release: $release,
		build: $build,
		series_version: (($release | capture("-zenpmu(?<version>.+?)(\\.[0-9]{12})?\\.[0-9a-f]{10}").version) // null),
		series_off: ($off != ""),
		drivers: ($drivers | split("\n") | unique),
		perf_event_paranoid: ($paranoid | number),
		perf_event_max_sample_rate: {before: ($first_rate | positive), after: ($last_rate | positive)}
	},
	perf: {path: ($perf | text), version: ($perf_version | text)},
	verifier: {series_version: $verifier, as_root: ($uid == "0")},
	checks: .
}
