#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The copy of the tree that builds work in, and the source that is packed from it, on a fixture tree.

load ../lib/common
load ../lib/trees

setup() {
	export ZENPMU_CACHE=$BATS_TEST_TMPDIR/cache KERNEL=$BATS_TEST_TMPDIR/linux CONFIG=$BATS_TEST_TMPDIR/config
	fixture_tree "$KERNEL"
	printf 'CONFIG_%s=y\n' X86_64 PERF_EVENTS CPU_SUP_AMD >"$CONFIG"
	stand_in df <<<'echo; echo disk 0 0 104857600'
}

# A fixture cannot be compiled, so the build ends after the copying and the packing.
stage() {
	run ! zenpmu rpm
	says 'failed while configuring'
}

list_newest_archive() {
	run -0 tar -tf "$(stat -c '%.9Y %n' "$ZENPMU_CACHE"/work/*/base-*.tar.zst | sort -n | sed -n '$s/^[^ ]* //p')"
}

@test "after a change to the tree, the copy follows, and its other files keep their time" {
	echo old | tee "$KERNEL"/{edited,removed,kept}
	stage
	copy=$(echo "$ZENPMU_CACHE"/work/*/linux)
	touch -d @1000 "$copy/kept"
	echo new >"$KERNEL/edited"
	rm "$KERNEL/removed"
	stage
	[[ $(<"$copy/edited") == new && ! -e $copy/removed && $(stat -c %Y "$copy/kept") == 1000 ]]
}

@test "the packed source lacks the signing key, however it is spelt, and whatever was packed before" {
	mkdir -p "$KERNEL/certs"
	touch "$KERNEL"/certs/{signing_key,public,plain,dotted,absolute,'odd[1]',odd1}.pem
	stage
	list_newest_archive
	never_says signing_key
	for key in certs/plain.pem ./certs//dotted.pem "$KERNEL/certs/absolute.pem" 'certs/odd[1].pem'; do
		echo "CONFIG_MODULE_SIG_KEY=\"$key\"" >>"$CONFIG"
		stage
		list_newest_archive
		says '^linux/certs/public.pem$'
		says '^linux/certs/odd1.pem$'
		[[ $output != *"${key##*/}"* ]]
	done
}
