#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# Filling an entry of the cache.

load ../lib/common

setup() {
	cd "$BATS_TEST_TMPDIR" || return
}

# fill COMMAND: it gets the directory to fill as $0.
fill() {
	# shellcheck disable=SC2016 # for the inner shell
	bash -c '. "$0/common.sh"; . "$0/cache.sh"; cached "$PWD/entry" sh -c "$1"' "$PROJECT/scripts/lib" "$1"
}

@test "a failed attempt leaves no entry, and nothing in the next one" {
	run ! fill "touch \$0/half; false"
	[[ ! -e entry ]]
	run -0 fill "touch \$0/whole"
	[[ $(ls entry) == whole ]]
}

@test "a run that comes just as another finishes the entry takes that one" {
	# The other run does all its work once this one has made its first directory.
	stand_in mkdir <<-END
		$(command -v mkdir) "\$@"
		[ -e raced ] || { touch raced; bash -c '. "\$0/common.sh"; . "\$0/cache.sh"; cached "\$PWD/entry" sh -c "touch \\\$0/first"' "$PROJECT/scripts/lib"; }
	END
	run -0 fill "touch \$0/second"
	[[ $(ls entry) == first ]]
}
