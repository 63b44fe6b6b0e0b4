# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Signs packages with the OpenPGP key GPG_KEY=, and makes their folder a signed repository for dnf or apt.

. "$ROOT/scripts/lib/cache.sh"
. "$ROOT/scripts/lib/needs.sh"

PUBLIC_KEY=zenpmu-key.asc

# check_signing_key rpm|deb FOLDER: before the build, which may take an hour.
check_signing_key() {
	local before
	[[ ${GPG_KEY:-} || ! -e $2/$PUBLIC_KEY ]] ||
		problem "$2 is a signed repository, which this build would end. Give GPG_KEY=, or remove $PUBLIC_KEY there"
	[[ ${GPG_KEY:-} ]] || return 0
	before=$(problem_count)
	check_needs sign "sign_$1"
	(($(problem_count) > before)) || [[ $(key_fingerprints | wc -l) == 1 ]] ||
		problem "GPG_KEY=$GPG_KEY must name exactly one of the keys that 'gpg --list-secret-keys' shows"
}

key_fingerprints() {
	gpg --batch --with-colons --list-secret-keys -- "$GPG_KEY" 2>/dev/null |
		awk -F: '$1 == "fpr" && previous == "sec" { print $10 } { previous = $1 }' || true
}

# sign_packages FILE...: in place, which changes their checksums. apt trusts a deb through its repository.
sign_packages() {
	local file rpms=()
	for file; do [[ $file != *.rpm ]] || rpms+=("$file"); done
	[[ ${GPG_KEY:-} ]] && ((${#rpms[@]})) || return 0
	say "signing the packages"
	rpmsign --define "_gpg_name $(key_fingerprints)" --define "__gpg $(command -v gpg)" --addsign "${rpms[@]}" >/dev/null ||
		die "cannot sign the packages"
}

sign_with_key() {
	gpg --yes --local-user "$(key_fingerprints)" --armor "$@" || die "cannot sign ${*: -1}"
}

# index_folder rpm|deb DIR: an index that this build cannot sign would describe files that are gone.
index_folder() (
	cd "$2" || return
	if [[ $1 == rpm && -e repodata/repomd.xml.asc ]]; then rm -r repodata; fi
	if [[ $1 == deb && -e InRelease ]]; then rm -f InRelease Packages; fi
	[[ ${GPG_KEY:-} ]] || return 0
	gpg --batch --armor --export "$(key_fingerprints)" >$PUBLIC_KEY
	if [[ $1 == rpm ]]; then
		createrepo_c --quiet --excludes '*.src.rpm' .
		sign_with_key --detach-sign repodata/repomd.xml
	else
		apt-ftparchive packages . >Packages
		apt-ftparchive release . >"$SCRATCH/Release"
		sign_with_key --clearsign --output InRelease "$SCRATCH/Release"
	fi
	say "$2 is a signed repository, whose key is $PUBLIC_KEY"
)

# publish_as_repository rpm|deb FOLDER NEW_DIR NAME...: NEW_DIR's packages take the place of those with these names.
publish_as_repository() {
	local name file
	sign_packages "$3"/*
	hold_cache_dir "$2"
	for name in "${@:4}"; do rm -f "$2/$name"[-_]*."$1"; done
	cp "$3"/* "$2"
	index_folder "$1" "$2"
	for file in "$3"/*; do echo "$2/${file##*/}"; done
}
