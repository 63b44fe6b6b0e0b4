#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The series against the real files of the kernel under test.

load ../lib/common
load ../lib/trees

setup() {
	tree=$BATS_TEST_TMPDIR/linux
	real_tree "$tree"
	zenpmu export KERNEL="$tree"
	series=("$BUILD"/series/*.patch)
}

# A vendor's version number does not say what the tree has.
needs_stock_tree() {
	[[ $TEST_VERSION != 6.6.* ]] || ! grep -qE 'REF_CPU_CYCLES|amd_umc' "$tree/$AMD"/{core,uncore}.c ||
		skip "this tree has a vendor's backports"
}

@test "status knows the tree, and has reviewed what it bypasses" {
	run -0 zenpmu status KERNEL="$tree"
	if grep -q REF_CPU_CYCLES "$tree/$AMD/core.c"; then says '^event-map +already there'; else says '^event-map +missing'; fi
	never_says 'Not reviewed'
}

@test "status names exactly the stable fixes that this release lacks" {
	needs_stock_tree
	run -0 zenpmu status KERNEL="$tree"
	expect=''
	if [[ $TEST_VERSION == 6.6.* ]]; then
		expect=$(awk -F'\t+' -v have="${TEST_VERSION##*.}" '!/^#|^ibs_/ && ($2 == "-" || substr($2, 5) + 0 > have) { sub(/ \| /, "\n", $3); print $3 }' \
			"$PROJECT/patches/fixes")
	fi
	diff <(echo "$expect") <(grep -A1 '^  in ' <<<"$output" | cut -c16- | grep . || echo)
}

@test "status offers exactly the cures that the manual lists for this release" {
	needs_stock_tree
	run -0 zenpmu status KERNEL="$tree"
	awk -F' *\\| *' -v have="$TEST_VERSION" '$2 ~ /^`/ { gsub(/`/, ""); split(have, version, "."); split($4, range, " to ")
		if (version[2] == 6 ? $4 == "all" || (version[3] >= substr(range[1], 5) + 0 && version[3] <= substr(range[2], 5) + 0) : $5 ~ "6\\." version[2] "(,|$)")
			print $2 }' "$PROJECT/docs/reference/kernel-faults.md" | sort >"$tree.listed"
	[[ -s $tree.listed ]]
	diff "$tree.listed" <(awk '$2 == "missing" { print $1 }' <<<"$output" | grep -xFf <(basename -s .patch "$PROJECT"/patches/cures/*) | sort)
}

@test "a cure whose code a vendor has rewritten is named, and the rest goes in" {
	sed -i 's/^\t\trapl_timer_ms \*= /&vendor_factor * /' "$tree/arch/x86/events/rapl.c"
	zenpmu apply KERNEL="$tree"
	run -0 zenpmu status KERNEL="$tree"
	says '^energy-wrap +not for this tree'
	says '^uncore +applied'
	says '^  energy-wrap$'
	[[ $(zenpmu status KERNEL="$tree" FORMAT=json | jq '.lacking_cures | index("energy-wrap")') != null ]]
}

@test "status names the Zen models that the tree's CPU setup would warn about" {
	printf '%b\n' '\tcase 0x19:' '\t\tcase 0x00 ... 0xff:' '\t\t\tgoto warn;' >"$tree/arch/x86/kernel/cpu/amd.c"
	run -0 zenpmu status KERNEL="$tree"
	never_says 'warns at boot'
	printf '%b\n' '\tcase 0x1a:' '\t\tcase 0x00 ... 0x2f:' '\t\tcase 0x40 ... 0x4f:' '\t\tcase 0x70 ... 0xff:' \
		'\t\t\tgoto warn;' >>"$tree/arch/x86/kernel/cpu/amd.c"
	run -0 zenpmu status KERNEL="$tree"
	[[ $(grep '^  Zen' <<<"$output") == $'  Zen 5: family 1Ah, models 60h to 6Fh\n  Zen 6: family 1Ah, models 50h to 5Fh' ]]
}

@test "a fix that is taken out of the tree is reported" {
	sed -i '/kernel_ip(.*from)/d' "$tree/$AMD/lbr.c"
	run -0 zenpmu status KERNEL="$tree"
	says 'in 6.6.145 .*CVE-2026-80602'
}

@test "git am, git apply and patch -F0 give what make apply gives" {
	for way in am apply patch; do cp -a "$tree" "$tree-$way"; done
	zenpmu apply KERNEL="$tree"
	put_under_git "$tree-am"
	git -C "$tree-am" am "${series[@]}"
	git -C "$tree-apply" apply "${series[@]}"
	for file in "${series[@]}"; do patch -d "$tree-patch" -p1 -F0 --no-backup-if-mismatch <"$file"; done
	rm -r "$tree/.zenpmu"
	for way in am apply patch; do
		diff <(snapshot "$tree") <(snapshot "$tree-$way")
		run -0 zenpmu status KERNEL="$tree-$way"
		never_says 'missing|outdated'
	done
	zenpmu revert KERNEL="$tree-am"
	[[ $(git -C "$tree-am" rev-list --count HEAD) == 1 ]]
	zenpmu revert KERNEL="$tree-patch"
	run -0 zenpmu status KERNEL="$tree-patch"
	never_says ' (applied|outdated) '
}

@test "the exported series passes checkpatch" {
	cd "$TEST_TREE"
	"$PROJECT/scripts/checkpatch" "${series[@]}"
}

@test "only SIGNOFF=1 adds a Signed-off-by, the user's own" {
	run ! grep Signed-off-by "${series[@]}"
	zenpmu export KERNEL="$tree" SIGNOFF=1
	[[ $(grep -cx 'Signed-off-by: Tester <tester@example.invalid>' "${series[0]}") == 1 ]]
}

@test "the export without a tree is the one for stock 6.6, less the cures that depend on the release" {
	[[ $TEST_VERSION == 6.6.* ]] || skip "needs KERNEL= with a 6.6 tree"
	needs_stock_tree
	BUILD=$BATS_TEST_TMPDIR/stock zenpmu export
	zenpmu export KERNEL="$tree" FEATURES="$(basename -s .patch "$PROJECT"/patches/cures/* | sed '/^energy\|^hsmp/d; s/^/-/')"
	diff -r -I "^This is zenpmu" "$BUILD/series" "$BATS_TEST_TMPDIR/stock/series"
}

@test "refresh from an unedited tree changes no byte, and revert none either" {
	use_project_copy
	project_before=$(snapshot "$PROJECT")
	tree_before=$(snapshot "$tree")
	zenpmu apply KERNEL="$tree"
	zenpmu refresh KERNEL="$tree"
	[[ $(snapshot "$PROJECT") == "$project_before" ]]
	zenpmu revert KERNEL="$tree"
	[[ $(snapshot "$tree") == "$tree_before" ]]
}

@test "a git tree gets a commit for each patch, and its HEAD back" {
	put_under_git "$tree"
	before=$(git_snapshot "$tree")
	zenpmu apply KERNEL="$tree"
	[[ $(git -C "$tree" rev-list --count HEAD) == $((${#series[@]} + 1)) && -z $(git -C "$tree" status --porcelain) ]]
	run -0 zenpmu apply KERNEL="$tree"
	says 'nothing to change'
	zenpmu revert KERNEL="$tree"
	[[ $(git_snapshot "$tree") == "$before" ]]
}

@test "a tree's own Zen 6 IBS driver is kept, its lacking fixes are named, and perf gets the rest" {
	echo '/* rmtsocket */' >>"$tree/$AMD/ibs.c"
	run -0 zenpmu status KERNEL="$tree"
	says '^ibs +already there'
	says '^ibs-decode +missing'
	says 'kernel address leak via REGS_USER'
}

@test "the export has dates, and a cover letter whose diffstat is git's" {
	put_under_git "$tree"
	SOURCE_DATE_EPOCH=1800000000 zenpmu export KERNEL="$tree"
	git -C "$tree" am "${series[@]}"
	[[ $(git -C "$tree" log -${#series[@]} --format=%at | sort -u) == 1800000000 ]]
	letter=$BUILD/series/0000-cover-letter.txt
	grep -F "Subject: [PATCH 0/${#series[@]}] " "$letter"
	diff <(git -C "$tree" log -${#series[@]} --reverse --format='  %s') <(grep -E '^  [^ :]+[^:]*: ' "$letter")
	diff <(git -C "$tree" diff --name-only "HEAD~${#series[@]}") <(awk '$2 == "|" { print $1 }' "$letter")
	lines_gained() { awk '/files changed/ { print $1, $4 - $6 }'; }
	[[ $(git -C "$tree" diff --shortstat "HEAD~${#series[@]}" | lines_gained) == "$(lines_gained <"$letter")" ]]
}

@test "UPSTREAM_TAGS=1 gives each commit one known id or a status, and one Conflict line" {
	run ! grep '^Upstream' "${series[@]}"
	put_under_git "$tree"
	zenpmu apply KERNEL="$tree" UPSTREAM_TAGS=1
	for commit in $(git -C "$tree" rev-list -${#series[@]} HEAD); do
		message=$(git -C "$tree" log -1 --format=%B "$commit")
		[[ $(grep -cE '^Upstream (commit: [0-9a-f]{12}$|status: )' <<<"$message") == 1 && $(grep -c '^Conflict: ' <<<"$message") == 1 ]]
		[[ $(sed -n 's/^Upstream commit: //p' <<<"$message") == "$(sed -n '0,/^Link: .*\//s///p' <<<"$message")" ]]
	done
	zenpmu export KERNEL="$tree" UPSTREAM_TAGS=1
	[[ $(cat "${series[@]}" | grep -c '^Upstream ') == "${#series[@]}" ]]
}
