# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Copying, comparing and patching sets of files, in ways that no setting of the user's can change.

# copy_existing FROM TO: those of the paths on standard input that exist.
copy_existing() {
	local path found=()
	mkdir -p "$2"
	while IFS= read -r path; do
		[[ ! -e $1/$path ]] || found+=("$path")
	done
	((${#found[@]} == 0)) || (cd "$1" && cp --parents --preserve=mode,timestamps -t "$2" -- "${found[@]}")
}

# copy_file FROM TO
copy_file() {
	[[ -d ${2%/*} ]] || mkdir -p "${2%/*}"
	cp "$1" "$2"
}

# copy_files FROM_DIR TO_DIR PATH_LIST: cp would make the directories read-only, if those in FROM_DIR are.
copy_files() {
	sed -n 's,/[^/]*$,,p' "$3" | env -C "$2" xargs -rd'\n' mkdir -p
	env -C "$1" xargs -rd'\n' cp --parents -t "$2" <"$3"
}

# differing_paths DIR DIR: of the paths on standard input.
differing_paths() {
	local path
	while IFS= read -r path; do
		[[ -e $1/$path || -e $2/$path ]] || continue
		[[ -e $1/$path && -e $2/$path ]] && cmp -s "$1/$path" "$2/$path" || printf '%s\n' "$path"
	done
}

# The files that the diffs in FILE... change, create or delete.
paths_in() {
	sed -nE 's,^(--- a|\+\+\+ b)/(\S+).*,\2,p' /dev/null "$@" | sort -u
}

# file_diff PATH OLD NEW [CONTEXT]
file_diff() {
	diff -U"${4:-3}" --label "a/$1" --label "b/$1" "$2" "$3" || (($? == 1))
}

# git as a mere tool on files, without a repository or a configuration.
plain_git() {
	env -i PATH="$PATH" GIT_DIR=/dev/null GIT_CONFIG_NOSYSTEM=1 GIT_ATTR_NOSYSTEM=1 git "$@"
}

# patch_dir DIR FILE [OPTION...]: all or nothing, and without fuzz. It fails if the patch does not
# fit. Any other failure, such as a full disk, ends the run.
patch_dir() {
	local errors
	errors=$(plain_git -C "$1" apply --whitespace=nowarn "${@:3}" "$2" 2>&1) && return
	[[ $errors =~ patch\ does\ not\ apply|already\ exists|No\ such\ file ]] || die "cannot patch the files in $1" "$errors"
	return 1
}
