# shellcheck shell=sh disable=SC2154 # the variables are set by trees.t and oracle.sh
# modinfo on every module, loadable or built in.

compare_modinfo() {
	sed 's/\.ko.*//; s|.*/||' "$their_index/modules.dep" >"$work/loadable"
	compare_modinfo_on loadable 10000 "every module"

	sed 's/\.ko.*//; s|.*/||' "$their_index/modules.builtin" >"$work/built-in"
	compare_modinfo_on built-in 100 "every built-in module"

	sed -n '0~20p' "$work/loadable" >"$work/sample"
	compare_modinfo_on sample 10 "every 20th module, with -0" -0
	compare_modinfo_on sample 3 "every 20th module, with -p" -p
}

# compare_modinfo_on REQUESTS MINIMUM DESCRIPTION [FLAG...]
compare_modinfo_on() {
	requests=$work/$1
	minimum=$2
	description="modinfo agrees with kmod 34 on $3"
	shift 3
	answer "$ours" "$requests" "$modrig_bin/modinfo" -b "$ours" -k "$release" "$@" >"$work/got"
	agree "$work/got" \
		"$(their_answer "$requests" "$kmod34/bin/modinfo" -b "$theirs" -k "$release" "$@")" \
		"$minimum" "$description"
}
