# shellcheck shell=sh
# Racing depmod: each side writes into a root of its own.

: "${work:?}" "${build:?}"
side_roots=$work/roots/@SIDE@

# fresh_roots TREE
fresh_roots() {
	release=$(lab release "$1")
	rm -rf "$work/roots"
	for name in kmod30 kmod34 modrig static; do
		lab view "$1" "$work/roots/$name"
	done
}

# copy_roots DIRECTORY: every side gets a copy of this root instead.
copy_roots() {
	rm -rf "$work/roots"
	mkdir "$work/roots"
	for name in kmod30 kmod34 busybox modrig static; do
		cp -al "$1" "$work/roots/$name"
	done
}

# BusyBox writes its own order, and fewer files.
indexes() {
	[ "$1" != floor ] && [ "$1" != busybox ] || return 0
	(cd "$work/roots/$1/lib/modules/$release" && sort modules.dep modules.alias modules.symbols)
}

depmod_sides() {
	peers depmod -b "$side_roots" "$release"
	ours depmod "$@" -b "$side_roots" "$release"
}

floor_side() {
	side floor "$build/bench/floor" "$work/roots/modrig/lib/modules/$release"
}

module_count() {
	find -L "$work/roots/modrig/lib/modules/$release" -name '*.ko*' | wc -l
}

# race_depmod TREE KIND [RACE-OPTION...]
race_depmod() {
	fresh_roots "$1"
	kind=$2
	shift 2
	depmod_sides --no-cache
	floor_side
	race "depmod, $(module_count) $kind" indexes "$@"
}
