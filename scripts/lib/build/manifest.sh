# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Reads the manifest of a package folder.

# listed_sums DIR: the files of its manifest, as sha256sum prints them.
listed_sums() {
	jq -ner --argjson format "$MANIFEST_FORMAT" 'input | select(.format == $format) | .sha256 | to_entries[] |
		select(.key | contains("/") | not) | "\(.value)  \(.key)"' "$1/manifest.json" ||
		die "$1/manifest.json is damaged, or not of format $MANIFEST_FORMAT" "Remove it, and build the packages again."
}

# unpack_packages DIR ROOT: the kernel and perf of the manifest in DIR, from the RPMs if it has both kinds.
unpack_packages() {
	local sums=$SCRATCH/sums file
	listed_sums "$1" >"$sums.all"
	grep -E '  (kernel-[0-9].*|zenpmu-perf-.*)\.x86_64\.rpm$' "$sums.all" >"$sums" ||
		grep -E '  (linux-image-.*|zenpmu-perf_.*)\.deb$' "$sums.all" | grep -v -- -dbg_ >"$sums" ||
		die "$1/manifest.json lists no kernel package"
	(cd "$1" && sha256sum --quiet -c "$sums") || die "$1 does not match its manifest"
	mkdir -p "$2"
	while read -r _ file; do
		if [[ $file == *.deb ]]; then
			dpkg-deb -x -- "$1/$file" "$2"
		else
			rpm2cpio - <"$1/$file" | cpio --quiet -id -D "$2"
		fi
	done <"$sums"
}
