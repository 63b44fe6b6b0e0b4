#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# The copy of the tree that builds work in, and the source that is packed from it, on a fixture tree.

load ../lib/common
load ../lib/trees

setup() {
	export ZENPMU_CACHE=$BATS_TEST_TMPDIR/cache KERNEL=$BATS_TEST_TMPDIR/linux CONFIG=$BATS_TEST_TMPDIR/config
	export PERF_BUILD=lean
	fixture_tree "$KERNEL"
	fixture_kbuild "$KERNEL"
	fixture_config "$CONFIG"
	fixture_steps
	stand_in df <<<'echo; echo disk 0 0 104857600'
}

# Stand-ins for the compiling. rpmbuild and dpkg-deb are the real ones.
fixture_steps() {
	cat >"$PROJECT/scripts/package/perf-steps" <<-'EOF'
		#!/bin/bash
		install -D /bin/true "$2/usr/lib/zenpmu/bin/perf"
		install -D /dev/null "$2/usr/bin/zenpmu-perf"
	EOF
	cat >>"$KERNEL/Makefile" <<-'EOF'
		.DEFAULT_GOAL := image
		image: files ; @$(MAKE) -s kernelrelease >$(O)/include/config/kernel.release
		files: dirs ; @touch $(O)/arch/x86/boot/bzImage $(O)/System.map $(O)/vmlinux arch/x86/Makefile
		dirs: ; @mkdir -p $(O)/include/config $(O)/arch/x86/boot include arch/x86/include && install -D /bin/true scripts/tool
	EOF
}

stage() {
	zenpmu rpm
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

# versions FOLDER: of its RPMs and debs, by the packages' names.
versions() {
	local file
	rpm -qp --qf '%{NAME} %{VERSION}-%{RELEASE}\n' "$1"/*.x86_64.rpm | sort
	for file in "$1"/*.deb; do echo "deb $(dpkg-deb -f "$file" Version)"; done
}

# each_is_newer EARLIER LATER
each_is_newer() {
	local name old new
	while read -r name old _ new; do
		# The tools have not changed.
		[[ $old != 0.* ]] || continue
		if [[ $name == deb ]]; then
			dpkg --compare-versions "$new" gt "$old"
		else
			[[ $(rpm --eval "%{lua: print(rpm.vercmp('$new', '$old'))}") == 1 ]]
		fi
	done < <(paste "$1" "$2")
}

@test "each changed build is newer to rpm and dpkg, also one that goes back, and an unchanged one is the same" {
	cd "$BATS_TEST_TMPDIR"
	cp "$CONFIG" first
	for round in 1 2 3; do
		cp first "$CONFIG"
		((round != 2)) || echo CONFIG_OTHER=y >>"$CONFIG"
		zenpmu rpm deb
		versions "$BUILD/packages" >"$round"
	done
	each_is_newer 1 2
	each_is_newer 2 3
	zenpmu rpm deb
	versions "$BUILD/packages" | diff 3 -
}

@test "perf is packaged without a kernel" {
	sed -i 's/^image: .*/image: ; @false/' "$KERNEL/Makefile"
	zenpmu perf-rpm perf-deb
	rpm -qlp "$BUILD"/perf-packages/zenpmu-perf-6.6.26-zenpmu*.x86_64.rpm | grep -x /usr/bin/zenpmu-perf
	dpkg-deb -c "$BUILD"/perf-packages/zenpmu-perf_6.6.26-zenpmu*.deb | grep /usr/lib/zenpmu/bin/perf
	[[ ! -e $ZENPMU_CACHE/kernels ]]
}

@test "any legal release makes RPMs and debs, and debug information a package of its own" {
	printf '%s\n' 'CONFIG_LOCALVERSION="-Site_a-1~rc+x..y"' CONFIG_DEBUG_INFO=y >>"$CONFIG"
	zenpmu rpm deb
	release=$(jq -r .release "$BUILD/packages/manifest.json")
	[[ $release == 6.6.26-Site_a-1~rc+x..y-zenpmu* ]]
	rpm -qlp "$BUILD"/packages/kernel-6*.x86_64.rpm | grep -xF "/boot/vmlinuz-$release"
	rpm -qlp "$BUILD"/packages/kernel-debuginfo-*.rpm | grep -xF "/usr/lib/debug/lib/modules/$release/vmlinux"
	dpkg-deb -c "$BUILD"/packages/linux-image-*-dbg_*.deb | grep -F "/usr/lib/debug/lib/modules/$release/vmlinux"
}

# configure_guest SETTING RUNS: the config must have the setting, after so many runs of tinyconfig.
configure_guest() {
	# shellcheck disable=SC2016 # for the inner shell
	bash -c '. "$0/scripts/lib/common.sh"; . "$0/scripts/lib/build/kbuild.sh"; write_config "$1/zenpmu-guest" guest /dev/null' \
		"$PROJECT" "$source"
	grep -qx "$1" "$source/zenpmu-guest/.config"
	[[ $(wc -l <"$source/runs") == "$2" ]]
}

@test "tinyconfig runs again only when a Kconfig file or the architecture has changed" {
	source=$BATS_TEST_TMPDIR/tiny
	mkdir "$source"
	# shellcheck disable=SC2016 # for make
	printf '%s\n' 'tinyconfig: ; @echo >>runs; cp Kconfig $(O)/.config' 'olddefconfig: ; @:' >"$source/Makefile"
	echo CONFIG_FIRST=y >"$source/Kconfig"
	configure_guest CONFIG_FIRST=y 1
	configure_guest CONFIG_FIRST=y 1
	echo CONFIG_SECOND=y >"$source/Kconfig"
	configure_guest CONFIG_SECOND=y 2
	ARCH=arm64 configure_guest CONFIG_SECOND=y 3
	configure_guest CONFIG_SECOND=y 4
}

@test "a first copy is writable, and lacks the tree's objects and repositories" {
	mkdir -p "$KERNEL/drivers/vendor/.git"
	echo text | tee "$KERNEL"/drivers/vendor/{card.c,card.o,.card.o.cmd,.git/HEAD}
	chmod -R a-w "$KERNEL/drivers/vendor"
	stage
	chmod -R u+w "$KERNEL/drivers/vendor"
	cd "$ZENPMU_CACHE"/work/*/linux/drivers/vendor
	[[ $(ls -A) == card.c && $(<card.c) == text && $(stat -c %a . card.c | paste -s) == $'755\t644' ]]
}

@test "a first copy that was cut short is finished without the tree's objects" {
	mkdir -p "$KERNEL/drivers/vendor/.git"
	echo text | tee "$KERNEL"/drivers/vendor/{card.c,card.o,.git/HEAD}
	stand_in rsync <<-'EOF'
		[[ -z ${CUT_SHORT:-} ]] && exec /usr/bin/rsync "$@"
	EOF
	CUT_SHORT=1 run ! stage
	[[ -e $(echo "$ZENPMU_CACHE"/work/*/linux/drivers/vendor/card.o) ]]
	stage
	[[ $(ls -A "$ZENPMU_CACHE"/work/*/linux/drivers/vendor) == card.c ]]
}

@test "a copy that the user removed is made again, without the tree's objects" {
	mkdir -p "$KERNEL/drivers/vendor"
	echo text | tee "$KERNEL"/drivers/vendor/{card.c,card.o}
	stage
	rm -r "$ZENPMU_CACHE"/work/*/linux
	echo CONFIG_OTHER=y >>"$CONFIG"
	stage
	[[ $(ls -A "$ZENPMU_CACHE"/work/*/linux/drivers/vendor) == card.c ]]
}

@test "the source is packed once, between configuring and compiling" {
	run -0 stage
	steps=$(grep -oE 'configuring Linux|packing the source|compiling Linux' <<<"$output" | cut -d' ' -f1)
	[[ $steps == $'configuring\npacking\ncompiling' ]]
}
