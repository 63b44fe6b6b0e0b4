# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# What RPMs and debs share: the builds that go into them, the manifest and the package folder.

. "$ROOT/scripts/lib/cache.sh"
. "$ROOT/scripts/lib/downgrade.sh"
. "$ROOT/scripts/lib/build/config.sh"
. "$ROOT/scripts/lib/build/kbuild.sh"
. "$ROOT/scripts/lib/build/kernel.sh"
. "$ROOT/scripts/lib/build/manifest.sh"
. "$ROOT/scripts/lib/build/perf.sh"
. "$ROOT/scripts/lib/build/plan.sh"
. "$ROOT/scripts/lib/build/repository.sh"
. "$ROOT/scripts/lib/build/stage.sh"
. "$ROOT/scripts/lib/build/tools.sh"
. "$ROOT/scripts/lib/series/report.sh"
. "$ROOT/scripts/lib/series/source.sh"
. "$ROOT/scripts/lib/series/tree.sh"

FOLDER=$BUILD/packages
# OpenCloudOS's packaging runs this before it builds.
DRIVER_SWAP=drivers/thirdparty/copy-drivers.sh

# plan_packages rpm|deb: a dry run ends here.
plan_packages() {
	local release
	plan_build build "$1"
	check_signing_key "$1" "$FOLDER"
	stop_on_problems "cannot build; nothing was compiled"
	[[ ! -e $FOLDER/manifest.json ]] || listed_sums "$FOLDER" >/dev/null
	[[ ${SERIES:-on} == off ]] || warn_if_never_booted
	is_built_in_config "$CONFIG" || warn_of_downgrade "$kernel_version"
	[[ ! -e $tree/$DRIVER_SWAP ]] ||
		warn "this tree's own packaging swaps in third-party drivers with $DRIVER_SWAP, and 'make $1' does not." \
			"If the machine needs them, run 'make apply', build with the tree's 'make dist-rpm DIST=oc9', and give zenpmu-install those packages"
	if [[ ${DRY_RUN:-} ]]; then
		update_stage
		release=$(configure_kernel "$(kernel_objects)" "$CONFIG" "$WANTED_CONFIG")
		say "ready to build Linux $release with the config $CONFIG in $work"
		exit 0
	fi
}

# release_suffix RELEASE: what follows the version, as far as package managers take it.
release_suffix() {
	sed -E 's/^[-.]+//; s/[-~]/_/g; s/\.+/./g' <<<"${1#"$kernel_version"}"
}

has_debug_files() {
	[[ -d $kernel_root/usr/lib/debug ]]
}

# write_manifest PACKERS SUMS_FILE: PACKERS is a JSON object with a version for each kind.
write_manifest() {
	local commit='' variables
	! is_git_tree || commit=$(tree_git rev-parse HEAD)
	printf -v variables ' %q' "KERNEL=$(expand_home "${KERNEL:-}")" ${REF:+"REF=$REF"} "CONFIG=$CONFIG" "CC=$CC" \
		${SERIES:+"SERIES=$SERIES"} ${FEATURES:+"FEATURES=$FEATURES"} ${PERF_BUILD:+"PERF_BUILD=$PERF_BUILD"}
	jq -Rn --argjson format "$MANIFEST_FORMAT" --arg release "$(release_in "$kernel_root")" --arg series "$SERIES_VERSION" \
		--arg features "$(feature_rows | sed -E 's/\t(missing|outdated)\t/\tapplied\t/')" \
		--arg perf "$(perf_build_options "$perf_root")" --arg version "$kernel_version" --arg origin "$(origin_of "$tree")" \
		--arg commit "$commit" --arg config "$CONFIG" --arg compiler "$(compiler_version)" \
		--arg linker "$(ld --version | sed -n 1p)" --argjson packers "$1" --arg variables "$variables" \
		'{format: $format, release: $release, series: $series,
		  features: ($features | split("\n") | map(split("\t") | {(.[0]): .[1]}) | add),
		  perf_build_options: ($perf | split("\n") | map(split(" ") | {(.[0]): (.[1] == "on")}) | add),
		  base: {version: $version, origin: $origin, commit: (if $commit == "" then null else $commit end)},
		  config: $config, toolchain: ({compiler: $compiler, linker: $linker, rpm: null, deb: null} + $packers),
		  command: "make \($packers | keys | join(" "))\($variables)",
		  sha256: [inputs | {(.[66:]): .[:64]}] | add}' "$2"
}

# signed_copy CACHED_DIR... DIR: the cache keeps unsigned packages, so that it serves any key.
signed_copy() {
	local dir
	for dir in "${@:1:$#-1}"; do cp --reflink=auto "$dir"/* "${*: -1}"; done
	sign_packages "${*: -1}"/*
}

remove_signed_copy() {
	rm -rf "$FOLDER/.signed"
}

# publish rpm|deb PACKER_VERSION CACHED_DIR...: takes the place of what an earlier build left in the folder,
# except for the other kind of package of the same release. Unlisted files stay.
publish() {
	local kind=$1 old=$SCRATCH/old-sums new=$SCRATCH/new-sums packers='{}' release dir file each
	shift
	release=$(release_in "$kernel_root")
	hold_cache_dir "$FOLDER"
	if [[ ${GPG_KEY:-} && $kind == rpm ]]; then
		at_exit remove_signed_copy
		remove_signed_copy
		mkdir "$FOLDER/.signed"
		with_sums signed_copy "${@:2}" "$FOLDER/.signed"
		set -- "$1" "$FOLDER/.signed"
	fi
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
	remove_signed_copy
	rm -f "$FOLDER/manifest.json.asc"
	[[ -z ${GPG_KEY:-} ]] || sign_with_key --detach-sign "$FOLDER/manifest.json"
	# The other kind's packages may have gone too.
	for each in rpm deb; do
		if [[ $each == "$kind" ]]; then
			index_folder "$each" "$FOLDER"
		elif ! grep -q "\.$each$" "$new"; then
			GPG_KEY='' index_folder "$each" "$FOLDER"
		fi
	done
	echo "$FOLDER/manifest.json"
}
