# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Decides which patches $tree gets, from FEATURES= and the probes.

. "$ROOT/scripts/lib/series/probes.sh"
. "$ROOT/scripts/lib/series/series.sh"

# shellcheck disable=SC2034 # shared
{
	chosen=()
	# By chosen patch: its parts for this tree, as lines of "KIND PATH SOURCE".
	declare -A chosen_parts=()
	# By patch: missing, applied, outdated, conflicting, or why it is not chosen.
	declare -A state=()
	# By patch that is not for this tree: why not.
	declare -A why_not=()
}

# For patches of earlier releases that others have taken the place of.
declare -A SUCCESSORS=(['perf/ibs-swfilt-hint']='perf/ibs-attr perf/ibs-range-hint')

# By feature: whether FEATURES= names it, and whether with a minus.
declare -A is_picked=() is_left_out=()
# By patch: whether the tree lacks it and can take it.
declare -A is_of_use=()

all_features() {
	local name
	for name in "${patches[@]}"; do
		[[ ${feature_of[$name]} == - ]] || echo "${feature_of[$name]}"
	done
}

feature_words() {
	tr -s ',\r\n\t ' '\n' <<<"${FEATURES:-}" | sed '/^$/d'
}

read_features() {
	local word known
	known=$(all_features | paste -sd' ')
	while IFS= read -r word; do
		[[ " $known " == *" ${word#-} "* ]] ||
			die "there is no feature '${word#-}'" "FEATURES= takes these, with a minus in front to leave one out: $known"
		if [[ $word == -* ]]; then is_left_out[${word#-}]=1; else is_picked[$word]=1; fi
	done < <(feature_words)
	if ((${#is_picked[@]} == 0)); then
		for word in $known; do is_picked[$word]=1; done
	fi
}

# ask_probes PATCH: fails if FEATURES= leaves out a patch that the tree lacks.
ask_probes() {
	local why_it_does_not_fit=''
	[[ -z ${is_of_use[$1]:-} && ${state[$1]} == 'left out' ]] || return 0
	if [[ ${there_probe[$1]} != - ]] && probe "${there_probe[$1]}"; then
		state[$1]='already there'
	elif [[ ${is_left_out[${feature_of[$1]}]:-} ]]; then
		return 1
	elif [[ ${fits_probe[$1]} != - ]] && ! probe "${fits_probe[$1]}" "$1"; then
		# shellcheck disable=SC2034 # shared
		state[$1]='not for this tree' why_not[$1]=$why_it_does_not_fit
	else
		is_of_use[$1]=1
	fi
}

# choose_with_needs PATCH: with all that it needs, or not at all.
choose_with_needs() {
	local queue=("$1") name i
	local -A is_needed=()
	for ((i = 0; i < ${#queue[@]}; i++)); do
		name=${queue[i]}
		[[ -z ${is_needed[$name]:-} && ! -v chosen_parts[$name] ]] || continue
		ask_probes "$name" || return 0
		if [[ ${is_of_use[$name]:-} ]]; then
			is_needed[$name]=1
			read -ra queue <<<"${queue[*]} ${needs_of[$name]}"
		fi
	done
	for name in "${!is_needed[@]}"; do chosen_parts[$name]=$(parts_for_tree "$name"); done
}

# choose_patches [PATCH...]: those of the picked features, the given ones, and what they need.
choose_patches() {
	local given name feature
	local -A is_asked=()
	read_features
	for given; do
		for name in ${SUCCESSORS[$given]:-$given}; do
			[[ ${feature_of[$name]:--} == - ]] || is_asked[$name]=1
		done
	done
	for name in "${patches[@]}"; do
		state[$name]='left out'
		for feature in ${picked_by[$name]}; do
			[[ -z ${is_picked[$feature]:-} ]] || is_asked[$name]=1
		done
	done
	for name in "${patches[@]}"; do
		if [[ ${is_asked[$name]:-} ]]; then choose_with_needs "$name"; fi
	done
	for name in "${patches[@]}"; do
		if [[ -v chosen_parts[$name] ]]; then chosen+=("$name"); fi
	done
}

# command_without FEATURE...: the user's own command, with these features left out.
command_without() {
	local name words features
	read -ra words <<<"make ${TYPED_GOALS-${0##*/}}"
	for name in $(tr ' ' '\n' <<<"${TYPED_VARIABLES-KERNEL REF}" | sort); do
		if [[ $name != FEATURES && ${!name:-} ]]; then words+=("$name=${!name@Q}"); fi
	done
	features=$({ feature_words && printf -- '-%s\n' "$@"; } | paste -sd' ')
	echo "${words[*]} FEATURES=${features@Q}"
}
