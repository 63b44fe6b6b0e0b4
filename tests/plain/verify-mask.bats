#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# What a report masks and what it keeps, on invented lines.

load ../lib/common

# As a command's output goes into a report.
masked() {
	cat >"$BATS_TEST_TMPDIR/output"
	ROOT=$PROJECT SCRATCH=$BATS_TEST_TMPDIR LC_ALL=C bash -c '. "$ROOT/scripts/verifier/transcript.sh"
		excerpt "$SCRATCH/output" 10000 | append out && cut -c5- "$TRANSCRIPT" && rm "$TRANSCRIPT"'
}

# seeded_lines address|count WIDTH: 2000 lines of padding, one such word between separators, and
# after a tab the same line as it should come out.
seeded_lines() {
	awk -v kind="$1" -v width="$2" '
		function below(n) { return int(rand() * n) }
		function pick(from) { return substr(from, 1 + below(length(from)), 1) }
		function digits(n, from) { return n ? pick(from) digits(n - 1, from) : "" }
		function hex(n) { return digits(n, "0123456789abcdef") }
		function groups(n, size) { return hex(size ? size : 1 + below(4)) (n > 1 ? ":" groups(n - 1, size) : "") }
		function address(form) {
			if (form == 0) return "ffff" hex(12)
			if (form == 1) return "0000" digits(12, "0123456789")
			if (form == 2) return "0x" hex(6 + below(11))
			if (form == 3) return toupper("7f" hex(10))
			if (form == 4) return below(256) "." below(256) "." below(256) "." below(256)
			if (form == 5) return groups(8)
			if (form == 6) return groups(1 + below(3)) "::" groups(1 + below(4))
			if (form == 7) return below(2) ? groups(1 + below(6)) "::" : "::" groups(1 + below(6))
			return groups(6, 2)
		}
		function count() {
			return pick("123456789") digits(below(15), "0123456789") (below(2) ? "." digits(1 + below(9), "0123456789") : "")
		}
		BEGIN {
			srand(7)
			for (i = 0; i < 2000; i++) {
				before = sprintf("%" (width + below(40)) "s", "is") pick(" ,=([/")
				after = pick(" ,)]/%") "so"
				word = kind == "count" ? count() : address(below(9))
				print before word after "\t" before (kind == "count" ? word : "[address]") after
			}
		}' >"$BATS_TEST_TMPDIR/lines"
}

comes_out_as_expected() {
	diff <(cut -f2 "$BATS_TEST_TMPDIR/lines") <(cut -f1 "$BATS_TEST_TMPDIR/lines" | masked)
}

@test "addresses are masked in the forms that perf and RDMA tools print" {
	diff - <(
		masked <<-EOF
			IbsDCPhysAd: 0000000123456000
			ibs_op_data3: 0000000000060002 at ffffffff81000000
			.  0010:  40 12 00 81 ff ff ff ff 2a 00 00 00 2a 00 00 00  @.......*...*...
			RKey 0x1fff00 VAddr 0x007f3a2c010000
			GID: 00:00:00:00:00:00:00:00:00:00:255:255:192:00:02:07
			192.0.2.7:18515 [2001:db8::7]:18515 ffff$(printf '\e[0m')8881000000
		EOF
	) <<-'EOF'
		IbsDCPhysAd: [address]
		ibs_op_data3: 0000000000060002 at [address]
		.  [bytes]
		RKey [address] VAddr [address]
		GID: [address]
		[address]:18515 [[address]]:18515 [address]
	EOF
}

@test "counts, encodings, times and names stay" {
	kept='40000211,,ref-cycles:u,100.00 config 0x213 in 0.001234567 s at 12:34:56 on 6.6.26, std::bad_alloc, a decade'
	[[ $(masked <<<"$kept") == "$kept" ]]
}

@test "seeded: every address is masked, and nothing around it changes" {
	seeded_lines address 2
	comes_out_as_expected
}

@test "seeded: no count changes" {
	seeded_lines count 2
	comes_out_as_expected
}

@test "seeded: cutting a long line leaves no part of an address" {
	seeded_lines address 265
	cut -f1 "$BATS_TEST_TMPDIR/lines" | masked >"$BATS_TEST_TMPDIR/cut"
	(($(grep -c 'bytes cut' "$BATS_TEST_TMPDIR/cut") > 500))
	run -1 grep -vE '^ *(i|is|is.|is.\[address\](.(s|so)?)?)?( \[[0-9]+ bytes cut\])?$' "$BATS_TEST_TMPDIR/cut"
}
