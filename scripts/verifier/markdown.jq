# SPDX-License-Identifier: GPL-2.0-only
# Turns the JSON report into Markdown for a pull request.

# More backticks than the text has in a row, so that nothing in it can end the quotation.
def fence($least): "`" * ([$least, (scan("`+") | length + 1)] | max);
def cell: fence(1) as $fence | "\($fence) \(split("|") | join("\\|")) \($fence)";
def block: fence(3) as $fence | "\($fence)console\n\(.)\n\($fence)";

def place: {
	emulator: "**the emulator**, whose event rates are invented; not hardware",
	"virtual machine": "**a virtual machine**",
	hardware: "**hardware**"
}[.];

def machine:
	"| Ran on | \(.ran_on | place) |",
	"|---|---|",
	(.cpu | "| CPU | \(.name | cell), \(if .zen then "Zen \(.zen)" else "not an AMD Zen" end), family \(.family), "
		+ "model \(.model), stepping \(.stepping // "unknown"), microcode \(.microcode // "unknown") |"),
	(.cpu.cpuid // {} | to_entries[]
		| "| CPUID \(.key) | \(.value | "EAX \(.eax), EBX \(.ebx), ECX \(.ecx), EDX \(.edx)") |"),
	(.kernel |
		"| Kernel | \("\(.release) \(.build)" | cell) |",
		"| Series in the kernel | \(.series_version // "none named in its release")"
			+ (if .series_off then ", **booted with zenpmu=off**" else "" end)
			+ (if .drivers == [] then "" else "; its log names: \(.drivers | join(", "))" end) + " |",
		(.perf_event_max_sample_rate | select(.after != .before)
			| "| perf_event_max_sample_rate | went from \(.before) to \(.after) during the run |")),
	(.perf | "| perf | \(if .path then "\(.path), \(.version)" | cell else "none" end) |"),
	"| Verifier | \(.verifier.series_version), as \(if .verifier.as_root then "root" else "an ordinary user" end), "
		+ "perf_event_paranoid \(.kernel.perf_event_paranoid // "none"), \(.created) |";

def session:
	"$ \(.command)", .stdout[], .stderr[],
	(select(.status != 0) | "[exit status \(.status)]"),
	(select(.counts != []) | "$ cat counts", .counts[]);

(.totals | "### zenpmu-verify: \(.pass) passed, \(.fail) failed, \(.skip) skipped\n"),
(select(.result == "skip") | "**Nothing was verified: every check was skipped.**\n"),
machine,
"\n| Check | Result | Detail |\n|---|---|---|",
(.checks[] | "| \(.id) \(.title) | \(.result | ascii_upcase) | \(.detail | cell) |"),
(.checks[] | select(.commands != []) |
	"\n<details><summary>\(.id) \(.title): commands and output</summary>\n",
	([.commands[] | session] | join("\n") | block),
	"\n</details>"),
"\nAddresses are masked, and each cut is stated in square brackets."
