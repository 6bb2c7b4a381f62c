#!/bin/sh
# The installed libraries as another project meets them: through pkg-config, from C and C++.
# packages: g++ binutils
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/stage.sh"

# compile PACKAGE SOURCE COMPILER...: into ./program.
compile() {
	flags=$(pkg-config --cflags --libs "$1") || bail_out "pkg-config does not find $1"
	source=$2
	shift 2
	rm -f program
	# shellcheck disable=SC2086 # a list of flags
	succeeds "${source##*/} compiles with $*" "$@" -Wall -Wextra -Werror -o program "$source" $flags
}

stage_tools
root=$(lab path indexed-amd64-6.1) || bail_out "cannot fetch a tree"
export PKG_CONFIG_SYSROOT_DIR="$stage" PKG_CONFIG_PATH="$modrig_lib/pkgconfig:$modrig_lib/modrig/pkgconfig"
must cd "$scratch"

awk '/^```/ { inside = $0 == "```c"; next } inside' "$top/doc/library.md" >steps.c
for compiler in 'cc -std=c99' 'c++ -x c++ -std=c++11'; do
	# shellcheck disable=SC2086 # a command with its flags
	compile libmodrig steps.c $compiler -pedantic
	run ./program vfat "$root"
	is "$status $(echo "$out" | xargs)" '0 fat vfat' "and prints the steps"
done
fails "it fails for an unknown module" ./program nothing "$root"
contains "$err" 'Module nothing not found' "with the library's message"

compile libkmod "$top/bench/libkmod-lookup.c" cc
contains "$(readelf -d program)" "${modrig_lib#"$stage"}/modrig" "and will look in the private folder"
echo fs-vfat >names
run env LD_LIBRARY_PATH="$modrig_lib/modrig:$modrig_lib" ./program "$root"/lib/modules/* names
is "$out" "$(printf 'fs-vfat\tvfat')" "and finds a module"

nm -D --defined-only "$modrig_lib/libmodrig.so" | awk '$2 == "T" { sub(/@.*/, ""); print $3 }' | sort >exported
grep -o 'Fn modrig_[a-z_]*' "$top/lib/libmodrig.3" | cut -c 4- | sort -u >documented
same_file documented exported "libmodrig(3) names every function, and no other"
done_testing
