# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What RPMs and debs share: the builds that go into them, the manifest and the package folder.

# shellcheck source=scripts/lib/build.sh
. "$ROOT/scripts/lib/build.sh"

FOLDER=$BUILD/packages
TOOLS_STEPS=$ROOT/scripts/package/tools-steps

collect_tools() {
	logged "compiling the tools" "$WORK/tools.log" env -C "$ROOT" OBJECTS="$1/objects" JOBS="$JOBS" \
		CC="$(with_ccache "$compiler")" "$TOOLS_STEPS" install "$1"
	rm -r "$1/objects"
}

# The tools are keyed apart from the kernel, so that a change to one does not repack the other.
build_tools() {
	mapfile -t tools_sources < <("$TOOLS_STEPS" sources)
	tools_release=1.$({ sum_of_files "${tools_sources[@]}" && echo "$compiler_version"; } | short_sum)
	tools_root=$CACHE/tools/root-$tools_release
	cached "$tools_root" collect_tools
}

# plan_packages rpm|deb: a dry run ends here.
plan_packages() {
	kind=$1
	plan_build build "$kind"
	stop_on_problems "cannot build; nothing was compiled"
	[[ ! -e $FOLDER/manifest.json ]] || listed_sums "$FOLDER" >/dev/null
	if [[ ${DRY_RUN:-} ]]; then
		say "ready to build Linux $kernel_version$localversion with the config $CONFIG in $WORK"
		exit 0
	fi
}

# Fills $kernel_root, $perf_root and $tools_root.
build_contents() {
	build_kernel
	build_perf
	build_tools
	release=$(release_in "$kernel_root")
}

# with_sums COMMAND DIR: the sums are cached too, as a source RPM takes a second to read.
with_sums() {
	"$@"
	(cd "$2" && sha256sum -- * >.sums)
}

# listed_sums DIR: the files of its manifest, as sha256sum prints them.
listed_sums() {
	jq -ner --argjson format "$MANIFEST_FORMAT" 'input | select(.format == $format) | .sha256 | to_entries[] |
		select(.key | contains("/") | not) | "\(.value)  \(.key)"' "$1/manifest.json" ||
		die "$1/manifest.json is damaged, or not of format $MANIFEST_FORMAT" "Remove it, and build the packages again."
}

features_as_json() {
	local name
	for name in "${patches[@]}"; do
		[[ ${feature_of[$name]} == - ]] || printf '%s\t%s\n' "${feature_of[$name]}" "${state[$name]:-left out}"
	done | sed -E 's/\t(missing|outdated)$/\tapplied/' | jq -Rn '[inputs | split("\t") | {(.[0]): .[1]}] | add'
}

# write_manifest PACKERS SUMS_FILE: PACKERS is a JSON object with a version for each kind.
write_manifest() {
	local commit='' variables
	! is_git_tree || commit=$(tree_git rev-parse HEAD)
	printf -v variables ' %q' "KERNEL=$KERNEL" ${REF:+"REF=$REF"} "CONFIG=$CONFIG" "CC=$compiler" \
		${SERIES:+"SERIES=$SERIES"}
	jq -Rn --argjson format "$MANIFEST_FORMAT" --arg release "$release" --arg series "$SERIES_VERSION" \
		--argjson features "$(features_as_json)" --arg version "$kernel_version" --arg origin "$origin" \
		--arg commit "$commit" --arg config "$CONFIG" --arg compiler "$compiler_version" \
		--arg linker "$(ld --version | sed -n 1p)" --argjson packers "$1" --arg variables "$variables" \
		'{format: $format, release: $release, series: $series, features: $features,
		  base: {version: $version, origin: $origin, commit: (if $commit == "" then null else $commit end)},
		  config: $config, toolchain: ({compiler: $compiler, linker: $linker, rpm: null, deb: null} + $packers),
		  command: "make \($packers | keys | join(" "))\($variables)",
		  sha256: [inputs | {(.[66:]): .[:64]}] | add}' "$2"
}

# publish PACKER_VERSION CACHED_DIR...: takes the place of what an earlier build left in the folder,
# except for the other kind of package of the same release. Unlisted files stay.
publish() {
	local old=$SCRATCH/old-sums new=$SCRATCH/new-sums packers='{}' dir file
	hold_cache_dir "$FOLDER"
	: >"$old"
	: >"$new"
	if [[ -e $FOLDER/manifest.json ]]; then
		listed_sums "$FOLDER" >"$old"
		if [[ $(jq -r .release "$FOLDER/manifest.json") == "$release" ]]; then
			packers=$(jq '.toolchain | {rpm, deb} | map_values(values)' "$FOLDER/manifest.json")
			sed -E "/(\.$kind|  config)$/d" "$old" >"$new"
		fi
	fi
	comm -23 <(sort "$old") <(sort "$new") | cut -c67- | (cd "$FOLDER" && xargs -rd'\n' rm -f --)
	for dir in "${@:2}"; do cat "$dir/.sums"; done >>"$new"
	# The manifest goes first, so that a copy that is cut short fails its checksum.
	write_manifest "$(jq --arg version "$1" ".$kind = \$version" <<<"$packers")" "$new" >"$FOLDER/.manifest"
	mv "$FOLDER/.manifest" "$FOLDER/manifest.json"
	say "built Linux $release"
	for dir in "${@:2}"; do
		cp --reflink=auto "$dir"/* "$FOLDER"
		for file in "$dir"/*; do echo "$FOLDER/${file##*/}"; done
	done
	echo "$FOLDER/manifest.json"
}

# unpack_packages DIR ROOT: the kernel and perf of the manifest in DIR, from the RPMs if it has both kinds.
unpack_packages() {
	local sums=$SCRATCH/sums file
	listed_sums "$1" >"$sums.all"
	grep -E '  (kernel-[0-9].*|zenpmu-perf-.*)\.x86_64\.rpm$' "$sums.all" >"$sums" ||
		grep -E '  (linux-image-.*|zenpmu-perf_.*)\.deb$' "$sums.all" >"$sums" ||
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
