# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Turns KERNEL= into a directory.
# Whatever is not a directory already is unpacked into the cache, once.

. "$ROOT/scripts/lib/cache.sh"
. "$ROOT/scripts/lib/debian.sh"
. "$ROOT/scripts/lib/needs.sh"

KERNEL_MIRROR=${KERNEL_MIRROR:-https://cdn.kernel.org/pub/linux/kernel}

# unpack_tarball FILE DIR
unpack_tarball() {
	local entries
	say "unpacking ${1##*/}"
	mkdir "$2/unpacked"
	tar -xf "$(realpath -- "$1")" -C "$2/unpacked" --no-same-owner ||
		die "cannot unpack $1" "Is it a whole tar archive, and is there room in $CACHE?"
	entries=("$2"/unpacked/*)
	((${#entries[@]} == 1)) || entries=("$2/unpacked")
	mv "${entries[0]}" "$2/linux"
	rm -rf "$2/unpacked"
}

download() {
	curl --fail --silent --show-error --location --connect-timeout 30 --speed-limit 1000 --speed-time 60 \
		--globoff --output "$2" --url "$1" || die "cannot download $1"
}

# require_checksum FILE_SUM EXPECTED_SUM OF_WHAT
require_checksum() {
	[[ $1 == "${2,,}" ]] || die "$3 has the wrong checksum, and was not used" "expected $2" "got      $1"
}

from_tarball() {
	echo "${KERNEL##*/}, sha256 $1" >"$2/origin"
	unpack_tarball "$KERNEL" "$2"
}

# from_url URL SHA256 DIR
from_url() {
	local file=$3/${1##*/}
	require_programs curl
	say "downloading $1"
	download "$1" "$file"
	require_checksum "$(file_sum "$file")" "$2" "$1"
	echo "${1##*/}, sha256 $2" >"$3/origin"
	unpack_tarball "$file" "$3"
	rm "$file"
}

from_kernel_org() {
	local name=linux-${KERNEL%.0}.tar.xz sum=${SHA256:-}
	require_programs curl
	if [[ -z $sum ]]; then
		download "$KERNEL_MIRROR/v${KERNEL%%.*}.x/sha256sums.asc" "$SCRATCH/sums"
		sum=$(tr -d '\r' <"$SCRATCH/sums" | awk -v name="$name" '$2 == name { print $1 }')
		[[ $sum ]] || die "$KERNEL_MIRROR lists no $name"
	fi
	from_url "$KERNEL_MIRROR/v${KERNEL%%.*}.x/$name" "$sum" "$1"
}

from_git() {
	say "fetching $REF from $KERNEL"
	git init -q "$1/linux"
	timeout 7200 git -C "$1/linux" fetch -q --depth 1 -- "$KERNEL" "$REF" || die "cannot fetch $REF from $KERNEL"
	git -C "$1/linux" checkout -q -b zenpmu FETCH_HEAD
	echo "git $REF" >"$1/origin"
}

# What REF stands for today, so that a branch that has moved is fetched again.
resolve_ref() {
	if [[ $REF =~ ^[0-9a-f]{40}$ ]]; then
		echo "$REF"
	else
		timeout 300 git ls-remote --exit-code -- "$KERNEL" "$REF" ||
			die "cannot find '$REF' in $KERNEL" "REF= takes a branch, a tag or a full commit id."
	fi
}

# from_debian "VERSION..." DIR: the first of the versions that the machine's apt sources offer.
from_debian() {
	local version
	require_programs apt-get dpkg-deb xz
	open_suite ""
	for version in $1; do
		private_apt download --print-uris "linux-source-$version" &>/dev/null || continue
		say "downloading linux-source-$version"
		unpack_debs "$2/deb" "linux-source-$version" >"$2/origin"
		unpack_tarball "$2/deb/usr/src/linux-source-$version.tar.xz" "$2"
		rm -r "$2/deb"
		return
	done
	die "this machine's apt sources have no linux-source package of version $1" "Name a tree with KERNEL=."
}

from_dnf() {
	local found
	require_programs dnf rpmbuild
	logged "downloading the kernel source package" "$CACHE/logs/dnf.log" dnf download --source --destdir "$1/rpm" kernel
	logged "preparing its source" "$CACHE/logs/prep.log" \
		rpmbuild -rp --nodeps --define "_topdir $1/rpm" "$1"/rpm/*.src.rpm
	found=$(find "$1/rpm/BUILD" -maxdepth 4 -name Kbuild -execdir test -d arch/x86 \; -printf '%h\n' -quit)
	[[ $found ]] || die "the kernel source package holds no Linux tree" "Name a tree with KERNEL=."
	basename "$1"/rpm/*.src.rpm >"$1/origin"
	mv "$found" "$1/linux"
	rm -rf "$1/rpm"
}

# use_cached NAME COMMAND...
use_cached() {
	cached "$CACHE/sources/$1" "${@:2}" >&2
	echo "$CACHE/sources/$1/linux"
}

use_default() {
	if [[ $(package_manager) == dnf ]]; then
		use_cached distribution from_dnf
	elif grep -qx ID=debian /etc/os-release; then
		use_cached debian-6.12 from_debian 6.12
	else
		use_cached distribution from_debian '6.6 6.12 6.1'
	fi
}

# Prints the directory.
find_source() {
	local key KERNEL=${KERNEL:-}
	KERNEL=$(expand_home "$KERNEL")
	if [[ -z $KERNEL ]]; then
		use_default
	elif [[ ${REF:-} ]]; then
		[[ ! -e $KERNEL ]] || KERNEL=$(realpath -- "$KERNEL")
		key=$(resolve_ref)
		use_cached "git-$(short_sum <<<"$key")" from_git
	elif [[ -d $KERNEL ]]; then
		realpath -- "$KERNEL"
	elif [[ -f $KERNEL ]]; then
		key=$(file_sum "$KERNEL")
		require_checksum "$key" "${SHA256:-$key}" "$KERNEL"
		use_cached "tar-${key:0:10}" from_tarball "$key"
	elif [[ $KERNEL =~ ^debian-([0-9]+\.[0-9]+)$ ]]; then
		use_cached "$KERNEL" from_debian "${BASH_REMATCH[1]}"
	elif [[ $KERNEL =~ ^[0-9]+\.[0-9]+(\.[0-9]+)?$ ]]; then
		use_cached "linux-${KERNEL%.0}${SHA256:+-$(short_sum <<<"$SHA256")}" from_kernel_org
	elif [[ $KERNEL =~ ^https?://.*\.(tar(\.[a-z0-9]+)?|tgz)$ ]]; then
		[[ ${SHA256:-} =~ ^[0-9a-fA-F]{64}$ ]] || die "a tarball URL needs SHA256=, its checksum in 64 hex digits"
		use_cached "tar-${SHA256:0:10}" from_url "$KERNEL" "$SHA256"
	elif [[ $KERNEL == *://* || $KERNEL == *@*:* ]]; then
		die "a git URL needs REF=, the branch, tag or commit to take"
	else
		die "KERNEL=$KERNEL does not exist" \
			"It takes a directory, a tarball, a git URL with REF=, a version such as 6.6.26, or Debian's source, such as debian-6.12."
	fi
}

# origin_of DIRECTORY
origin_of() {
	if [[ $1 == "$CACHE"/sources/*/linux ]]; then cat "${1%/*}/origin"; else echo directory; fi
}
