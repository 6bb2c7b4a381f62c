# shellcheck shell=sh disable=SC2154,SC2034 # bench/run and bench/lib.sh share their variables
# depmod on compressed trees, without the cache and with it.

race_depmod amd64-6.1-zstd 'zstd modules, no cache' -r 5

# Debian builds kmod without gzip.
fresh_roots amd64-6.1-gzip
ours depmod --no-cache -b "$side_roots" "$release"
floor_side
race "depmod, $(module_count) gzip modules, no cache" indexes -r 5

race_depmod amd64-6.12 'xz modules, no cache' -r 3

# Before each run the added module gets new bytes, so that no cache has seen it.
use_tree amd64-6.12
xz -dc "$modules/kernel/drivers/net/dummy.ko.xz" >"$work/added.ko"
depmod_sides
race 'the same, cached, with one module added' indexes -r 3 -b "
	cd '$work' && echo >>added.ko && for modules in roots/*/lib/modules/*; do
		xz -c added.ko >\"\$modules/added.ko.xz\"
	done"
