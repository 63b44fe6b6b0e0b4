#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# apply and revert under signals and a full disk, on fixture trees.

load ../lib/common
load ../lib/trees

setup() {
	tree=$BATS_TEST_TMPDIR/linux
	fixture_tree "$tree"
	# Signals the whole run at its Nth rename or git step, as Ctrl-C or the OOM killer would.
	for program in mv setsid; do
		stand_in $program <<-EOF
			if [[ \${SIGNAL:-} ]]; then
				echo >>"$BATS_TEST_TMPDIR/steps"
				((\$(wc -l <"$BATS_TEST_TMPDIR/steps") != AT_STEP)) || kill -s \$SIGNAL 0
			fi
			exec $(command -v $program) "\$@"
		EOF
	done
}

# interrupted COMMAND SIGNAL STEP: fails if the command had fewer steps.
interrupted() {
	: >"$BATS_TEST_TMPDIR/steps"
	! KERNEL=$tree SIGNAL=$2 AT_STEP=$3 TMPDIR=$BATS_TEST_TMPDIR \
		env --default-signal /usr/bin/setsid --wait "$PROJECT/scripts/$1"
}

count_steps() {
	interrupted "$1" KILL 0 >&2 || wc -l <"$BATS_TEST_TMPDIR/steps"
}

# The first three steps, the last four, and two seeded ones between. The very last one only
# removes the journal of a finished change.
steps_to_try() {
	RANDOM=$1
	echo 1 2 3 $((RANDOM % ($1 - 1) + 1)) $((RANDOM % ($1 - 1) + 1)) $(($1 - 3)) $(($1 - 2)) $(($1 - 1))
}

# survives COMMAND OPPOSITE SIGNAL
survives() {
	local steps step before
	steps=$(count_steps "$1")
	zenpmu "$2" KERNEL="$tree"
	before=$(git_snapshot "$tree")
	for step in $(steps_to_try "$steps"); do
		interrupted "$1" "$3" "$step"
		[[ $3 != KILL ]] || zenpmu status KERNEL="$tree"
		diff <(echo "$before") <(git_snapshot "$tree")
	done
}

@test "Ctrl-C during apply leaves a plain tree as it was" {
	survives apply revert INT
}

@test "Ctrl-C during apply leaves a git tree as it was" {
	put_under_git "$tree"
	survives apply revert INT
}

@test "after kill -9 during apply, the next run restores a git tree" {
	put_under_git "$tree"
	survives apply revert KILL
}

@test "after kill -9 during revert, the next run restores a plain tree" {
	zenpmu apply KERNEL="$tree"
	survives revert apply KILL
}

@test "a signal to the script alone waits for the rename under way" {
	before=$(git_snapshot "$tree")
	stand_in mv <<-EOF
		[[ \$* == *journal/new/* ]] || exec /bin/mv "\$@"
		kill \$(pgrep -s0 -x apply)
		sleep 1
		/bin/mv "\$@" && echo renamed >>"$BATS_TEST_TMPDIR/order"
	EOF
	stand_in cat <<-EOF
		[[ \$1 != */journal/paths ]] || echo rolls-back >>"$BATS_TEST_TMPDIR/order"
		exec /bin/cat "\$@"
	EOF
	KERNEL=$tree run -143 /usr/bin/setsid --wait "$PROJECT/scripts/apply"
	[[ $(<"$BATS_TEST_TMPDIR/order") == $'renamed\nrolls-back' ]]
	diff <(echo "$before") <(git_snapshot "$tree")
}

@test "a run killed after HEAD moved counts as done" {
	put_under_git "$tree"
	steps=$(count_steps apply)
	zenpmu revert KERNEL="$tree"
	interrupted apply KILL "$steps"
	run -0 zenpmu status KERNEL="$tree"
	says '^event-map +applied'
	[[ -z $(git -C "$tree" status --porcelain --ignored) ]]
}

@test "restoring does not overwrite an edit made after the crash" {
	interrupted apply KILL 3
	echo mine >>"$tree/$AMD/core.c"
	run ! zenpmu apply KERNEL="$tree"
	says "$AMD/core.c was edited since"
	grep -q mine "$tree/$AMD/core.c"
}

# Runs in a mount namespace of its own. Frees more and more room until apply succeeds.
apply_on_full_disk() {
	local disk=$BATS_TEST_TMPDIR/disk before free_kib=0
	mkdir "$disk"
	mount -t tmpfs -o size=16m none "$disk"
	cp -a "$1" "$disk/linux"
	before=$(git_snapshot "$disk/linux")
	while :; do
		cat /dev/zero >"$disk/ballast" 2>/dev/null || truncate -s "-${free_kib}K" "$disk/ballast"
		KERNEL=$disk/linux "$PROJECT/scripts/apply" && break
		KERNEL=$disk/linux "$PROJECT/scripts/status" >/dev/null
		diff <(echo "$before") <(git_snapshot "$disk/linux")
		free_kib=$((free_kib * 3 / 2 + 8))
		((free_kib < 8192))
	done
	((free_kib > 0))
}

@test "a full disk at any point leaves the tree as it was" {
	unshare -rm true || skip "no mount namespaces here"
	put_under_git "$tree"
	export -f apply_on_full_disk git_snapshot snapshot
	PROJECT=$PROJECT unshare -rm bash -ec "apply_on_full_disk $tree"
}
