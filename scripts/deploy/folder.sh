# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Picks the packages to install from $PACKAGES: by its manifest, or else by what they hold.

. "$ROOT/scripts/deploy/host.sh"
. "$ROOT/scripts/deploy/record.sh"

# shellcheck disable=SC2034 # shared, once read_folder has run. A file that is not sound is left out.
{
	release=''
	kernel_files=()
	devel_file='' perf_file='' config_file=''
	config_name=''
}
declare -A manifest_sum=()

# pick_file VARIABLE PATTERN
pick_file() {
	local name found=()
	for name in "${!manifest_sum[@]}"; do
		# shellcheck disable=SC2053 # a pattern
		[[ $name != $2 || $name == *-dbg_* || $name == */* ]] || found+=("$name")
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

read_manifest() {
	local manifest=$PACKAGES/manifest.json format rows row kernel_file=''
	have_programs jq || stop_on_problems "cannot install"
	format=$(jq -ner input.format "$manifest") || die "$manifest is empty or damaged: copy it again"
	[[ $format == "$MANIFEST_FORMAT" ]] || die "$manifest has format $format, and this zenpmu reads $MANIFEST_FORMAT"
	jq -r '(.release, .config | @text), (.sha256 | to_entries[] | "\(.value) \(.key)")' "$manifest" \
		>"$SCRATCH/manifest" || die "$manifest is damaged: copy it again"
	mapfile -t rows <"$SCRATCH/manifest"
	[[ ${rows[0]} =~ $RELEASE_PATTERN ]] || die "$manifest is damaged: '${rows[0]}' is no kernel release"
	# shellcheck disable=SC2034 # shared
	release=${rows[0]} config_name=${rows[1]}
	for row in "${rows[@]:2}"; do manifest_sum[${row#* }]=${row%% *}; done

	pick_file kernel_file "$KERNEL_PATTERN"
	kernel_files=(${kernel_file:+"$kernel_file"})
	[[ -z $DEVEL ]] || pick_file devel_file "$DEVEL_PATTERN"
	pick_file perf_file "$PERF_PATTERN"
	pick_file config_file config
}

# Prints "ROLE RELEASE FILE" for each package that has an image, headers or modules.
classify_packages() {
	local file
	for file in "$PACKAGES"/*."$PACKAGE_SUFFIX"; do
		[[ $file != *.src.rpm && ! ${file##*/} =~ debuginfo|-dbg_ ]] || continue
		package_contents "$file" >"$SCRATCH/contents" || die "$file is not a package: copy it again"
		sed -nE 's,^\S+ /boot/vmlinuz-([^/]+)$,image \1,p; s,^\S+ (/usr)?/lib/modules/([^/]+)/vmlinuz$,image \2,p
			s,^\S+ /usr/src/(kernels/|linux-headers-)([^/]+)/Makefile$,headers \2,p
			s,^\S+ (/usr)?/lib/modules/([^/]+)/.*\.ko(\.\w+)?$,modules \2,p' "$SCRATCH/contents" |
			sort -u | file=$file awk 'NR == 1 { print $0, ENVIRON["file"] }'
	done
}

# A vendor's packaging splits the kernel, and adds an empty package that requires the parts.
read_bare_packages() {
	local role its_release file version
	have_programs "${PACKAGE_PROGRAMS[@]}" || stop_on_problems "cannot install"
	classify_packages >"$SCRATCH/roles"
	release=$(awk '$1 == "image" { print $2 }' "$SCRATCH/roles" | paste -sd' ')
	[[ $release ]] || die "$PACKAGES/manifest.json is missing, and no package there holds a kernel" \
		"Name the directory that 'make $PACKAGE_SUFFIX' or the vendor's packaging filled, or a copy of it."
	[[ $release =~ $RELEASE_PATTERN ]] || die "$PACKAGES must hold one kernel, and holds: $release" "Move the others away."
	say "$PACKAGES has no manifest, so the packages of Linux $release are taken as they are"
	while read -r role its_release file; do
		[[ $its_release == "$release" ]] || continue
		case $role in
		headers) [[ -z $DEVEL ]] || devel_file=$file ;;
		modules) kernel_files+=("$file") ;;
		image)
			kernel_files+=("$file") version=$(package_version "$file") config_file=$SCRATCH/config
			package_file "$file" "/lib/modules/$release/config" >"$config_file"
			[[ -s $config_file ]] || package_file "$file" "/boot/config-$release" >"$config_file"
			[[ -s $config_file ]] || config_file=''
			;;
		esac
	done <"$SCRATCH/roles"
	for file in "$PACKAGES/kernel-$version".*.rpm; do
		[[ $file == *.src.rpm ]] || grep -qF " $file" "$SCRATCH/roles" || kernel_files+=("$file")
	done
	[[ -z $DEVEL || $devel_file ]] || problem "no package in $PACKAGES has the headers of Linux $release"
	for file in "$PACKAGES"/$PERF_PATTERN; do
		[[ -z $perf_file ]] || problem "$PACKAGES has more than one zenpmu-perf: move the others away"
		perf_file=$file
	done
}

read_folder() {
	if [[ -e $PACKAGES/manifest.json ]]; then read_manifest; else read_bare_packages; fi
}
