# shellcheck shell=sh
# For the tests of depmod: cli.sh, with a cache and a configuration of the test's own.

. "${top:?}/tests/support/cli.sh"

MODRIG_CACHE_DIR=$scratch/cache
export MODRIG_CACHE_DIR
rules=$root/etc/depmod.d

# new_tree <SPECS: these modules and no others, with empty lists, no rules and no indexes.
new_tree() {
	rm -rf "$modules" "$rules"
	must mkdir -p "$modules" "$rules"
	must touch "$modules/modules.order" "$modules/modules.builtin" "$modules/modules.builtin.modinfo"
	make_modules
}

# index ARGUMENT...: depmod on the test's tree and rules.
index() {
	depmod -b "$root" -C "$rules" "$release" "$@"
}

# index_is NAME 'LINE; LINE...' DESCRIPTION: modules.NAME, without its comments.
index_is() {
	is "$(sed '/^#/d; $!s/$/;/' "$modules/modules.$1" | paste -s -d ' ' -)" "$2" "$3"
}

# sums: a checksum of each file that is directly in the module directory, hidden ones too.
sums() {
	(cd "$modules" && find . -maxdepth 1 -type f ! -name '*.ko*' -exec cksum {} + | sort -k 3)
}
