# SPDX-License-Identifier: GPL-2.0-only
# shellcheck shell=bash
# Which Zen models the tree's CPU set-up knows. It sorts the models of a family into generations in
# a switch, and warns about one that has no case there.

# Prints "FAMILY FIRST LAST" for each case of a family whose other models lead to the warning.
known_model_ranges() {
	tree_text arch/x86/kernel/cpu/amd.c | awk '
		/^\tcase 0x/ { family = $2; sub(/:/, "", family); cases = "" }
		/^\t\tcase 0x/ { sub(/:.*/, ""); cases = cases family " " $2 " " $NF "\n" }
		/^\t\t\tgoto warn;/ { printf "%s", cases }'
}

# Prints a line for each run of real models that the tree lacks.
models_that_warn() {
	local zen family first last model start
	local -A known=() checked=()
	while read -r family first last; do
		checked[$((family))]=1
		for ((model = first; model <= last; model++)); do known[$((family)), $model]=1; done
	done < <(known_model_ranges)

	while IFS=', ' read -r zen family _ first last; do
		# A row for a whole family stands for parts that do not exist yet.
		((${checked[$((family))]:-0} && last - first < 0xff)) || continue
		for ((model = first, start = first; model <= last + 1; model++)); do
			((model > last)) || [[ ${known[$((family)), $model]:-} ]] || continue
			((start == model)) || printf 'Zen %d: family %Xh, models %02Xh to %02Xh\n' "$zen" "$family" $start $((model - 1))
			start=$((model + 1))
		done
	done < <(sed -n 's/^ZEN_MODELS(\(.*\))$/\1/p' "$ROOT/$AMD/zen/models.h")
}
