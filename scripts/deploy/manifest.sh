# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Picks the packages to install from the manifest of $PACKAGES. No other file there is touched.

declare -A manifest_sum

# pick_file VARIABLE PATTERN
pick_file() {
	local name found=()
	for name in "${!manifest_sum[@]}"; do
		# shellcheck disable=SC2053 # a pattern
		[[ $name != $2 || $name == */* ]] || found+=("$name")
	done
	if ((${#found[@]} != 1)); then
		problem "the manifest must name one $2, and names ${#found[@]}; 'make $PACKAGE_SUFFIX' builds for this machine"
	elif [[ ! -f $PACKAGES/${found[0]} ]]; then
		problem "$PACKAGES/${found[0]} is missing"
	elif [[ $(file_sum "$PACKAGES/${found[0]}") != "${manifest_sum[${found[0]}]}" ]]; then
		problem "$PACKAGES/${found[0]} does not match the manifest: copy it again"
	else
		printf -v "$1" %s "$PACKAGES/${found[0]}"
	fi
}

# Sets $release, $config_name, and each $*_file that is sound.
read_manifest() {
	local manifest=$PACKAGES/manifest.json format rows row
	[[ -f $manifest ]] || die "$manifest is missing" "Name the directory that 'make $PACKAGE_SUFFIX' filled, or a copy of it."
	format=$(jq -ner input.format "$manifest") || die "$manifest is empty or damaged: copy it again"
	[[ $format == "$MANIFEST_FORMAT" ]] || die "$manifest has format $format, and this zenpmu reads $MANIFEST_FORMAT"
	jq -r '(.release, .config | @text), (.sha256 | to_entries[] | "\(.value) \(.key)")' "$manifest" \
		>"$SCRATCH/manifest" || die "$manifest is damaged: copy it again"
	mapfile -t rows <"$SCRATCH/manifest"
	[[ ${rows[0]} =~ $RELEASE_PATTERN ]] || die "$manifest is damaged: '${rows[0]}' is no kernel release"
	name_release "${rows[0]}"
	config_name=${rows[1]}
	for row in "${rows[@]:2}"; do manifest_sum[${row#* }]=${row%% *}; done

	kernel_file='' devel_file='' perf_file='' config_file=''
	pick_file kernel_file "$KERNEL_PATTERN"
	[[ -z $DEVEL ]] || pick_file devel_file "$DEVEL_PATTERN"
	pick_file perf_file "$PERF_PATTERN"
	pick_file config_file config
}
