#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The pages of zenpmu profile and zenpmu diff in headless Chromium, and both commands on this machine.

load ../lib/common
load ../lib/ibs-names
load ../lib/profile

setup_file() {
	"$PROJECT/scripts/tools"
}

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export HOME=$PWD
}

browse() {
	"$PROJECT/tests/profile/browse" "$@"
}

@test "both pages zoom, search and sort, with hostile names, and make no request and no error" {
	named_profile "one <b>" parse=300 "miss $HOSTILE=200" gone=100 miss_more=100
	named_profile two parse=300 "miss $HOSTILE=900" new=50
	"$BUILD/zenpmu" diff "one <b>" two
	browse "one <b>/report.html" "miss $HOSTILE"
	browse two/diff.html "miss $HOSTILE"
}

# It exports its functions, so they have names without a debug file.
@test "on this machine, Debian's Python has its interpreter first, and three times the work is found" {
	for pair in before=4000000 after=12000000; do
		"$BUILD/zenpmu" profile -o "${pair%=*}" --repeat 5 -- /usr/bin/python3 -c "for i in range(${pair#*=}): pass"
	done
	jq -e '.functions[:3] | any(.name == "_PyEval_EvalFrameDefault")' before/profile.json
	run -3 "$BUILD/zenpmu" diff --fail-above 100 before after
	says 'CPU time rose'
}
