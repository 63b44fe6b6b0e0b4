#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-only
# make kabi on fixtures: symbol lists, and a tree whose makefile stands in for Kbuild.

load ../lib/common
load ../lib/trees

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	printf '%s\t%s\t%s\t%s\t%s\n' \
		0x1234abcd perf_pmu_register vmlinux EXPORT_SYMBOL_GPL '' \
		0x00000000 __fentry__ vmlinux EXPORT_SYMBOL '' \
		0x0badcafe kvm_init arch/x86/kvm/kvm EXPORT_SYMBOL_GPL KVM >before
}

compare() {
	"$PROJECT/scripts/kabi" "$@"
}

# The one exported symbol has the checksum of the file $1 as its CRC.
stand_in_kbuild() {
	export ZENPMU_CACHE=$PWD/cache KERNEL=$PWD/linux CONFIG=guest
	fixture_tree "$KERNEL"
	fixture_kbuild "$KERNEL"
	stand_in df <<<'echo; echo disk 0 0 1000000000'
	cat >>"$KERNEL/Makefile" <<EOF
tinyconfig:
	printf 'CONFIG_%s=y\\n' X86_64 PERF_EVENTS CPU_SUP_AMD PERF_EVENTS_AMD_UNCORE >\$(O)/.config
modpost:
	grep -qx CONFIG_MODVERSIONS=y \$(O)/.config
	printf '0x%.8s\tone\tvmlinux\tEXPORT_SYMBOL\t\n' "\$\$(sha256sum <$1)" >\$(O)/Module.symvers
EOF
}

@test "equal lists pass in any order, with CRLF, a BOM, blank lines or gzip" {
	{ printf '\xef\xbb\xbf' && tac before | sed 's/$/\r\n\r/'; } | gzip >after
	run -0 compare before after
	says 'the same: 3 exported symbols'
}

@test "another CRC, module, licence or namespace is a change" {
	for edit in s/0x0badcafe/0x0badcaff/ 's,arch/x86/kvm/kvm,vmlinux,' 3s/_GPL// s/KVM$//; do
		sed "$edit" before >after
		run -1 compare before after
		says '^changed kvm_init: 0x0badcafe arch/x86/kvm/kvm EXPORT_SYMBOL_GPL KVM -> 0x'
		says 'differs in 1 of 3 '
	done
}

@test "among random symbols, exactly those that were added, removed or changed are named" {
	awk 'function row(file, crc) { printf "0x%08x\t%s\tvmlinux\tEXPORT_SYMBOL\t\n", crc, name >file }
		BEGIN { srand(7); split("added removed changed", kinds)
			for (i = 1; i <= 2000; i++) {
				name = substr("__aZ_", int(rand() * 5) + 1) "s" i
				kind = kinds[int(rand() * 30)]
				if (kind != "added") row("before", i)
				if (kind != "removed") row("after", i + (kind == "changed"))
				if (kind) print kind, name ":" >"expect"
			} }'
	run -1 --separate-stderr compare before after
	diff <(sort expect) <(awk '{ print $1, $2 }' <<<"$output" | sort)
}

@test "lists that could prove nothing are refused with the cause" {
	sed 's/^0x......../0x00000000/' before >zeros
	run ! compare zeros zeros
	says 'zeros has no symbol versions'
	run ! compare /dev/null /dev/null
	says 'no symbol versions'
	head -c -30 before >short
	run ! compare before short
	says 'line 3 of short is not'
	run ! compare before none
	says 'cannot read none'
	head -c 40 <(gzip <before) >short.gz
	run ! compare before short.gz
	says 'damaged gzip'
}

@test "a list in another form is refused with the form that is wanted, and is never a change" {
	sed 's/kvm_init/& /' before >padded
	xz -k before
	for list in padded before.xz; do
		run -1 compare before $list
		says "line . of $list is not"
		says 'plain or gzipped'
	done
}

@test "a series that leaves the symbols alone passes, and is not built twice" {
	stand_in_kbuild Kbuild
	run -0 zenpmu kabi
	says 'with the series off'
	says 'the same: 1 exported'
	cmp "$BUILD"/kabi/{stock,series}.symvers
	run -0 zenpmu kabi
	never_says compiling
}

@test "DRY_RUN=1 builds nothing, and DRY_RUN=0 is no dry run" {
	stand_in_kbuild Kbuild
	run -0 zenpmu kabi DRY_RUN=1
	[[ ! -e $ZENPMU_CACHE/work ]]
	run -0 zenpmu kabi DRY_RUN=0
	says 'the same: 1 exported'
}

@test "a series that changes a symbol fails, also where it is applied already" {
	stand_in_kbuild "$AMD/core.c"
	stock=$(sha256sum <"$KERNEL/$AMD/core.c")
	zenpmu apply
	series=$(sha256sum <"$KERNEL/$AMD/core.c")
	run ! zenpmu kabi
	says "^changed one: 0x${stock:0:8} .* -> 0x${series:0:8} "
}
