# shellcheck shell=sh
# The installed form of our tools, for tests that use the lab. Source it after tests/lib.sh.

. "${top:?}/scripts/lib/common.sh"

# stage_tools: sets $modrig_bin, a directory with every installed program, and $modrig_lib, the one
# with the library. They come from $MODRIG_STAGE, the DESTDIR of an earlier "make install", or else
# from installing the build directory $MODRIG_BUILD.
stage_tools() {
	[ -z "${modrig_bin-}" ] || return 0
	stage=${MODRIG_STAGE:-${tap_dir:?}/stage}
	if [ -z "${MODRIG_STAGE-}" ]; then
		[ -n "${MODRIG_BUILD-}" ] || bail_out "set MODRIG_BUILD to a build directory"
		quietly make -C "$MODRIG_BUILD" install DESTDIR="$stage"
	fi

	modrig_bin=$tap_dir/bin
	mkdir "$modrig_bin"
	find "$stage" \( -path "$stage*/bin/*" -o -path "$stage*/sbin/*" \) ! -type d \
		-exec ln -sf -t "$modrig_bin" {} +
	modrig_lib=$(find "$stage" -name libmodrig.so -printf '%h')
	[ -n "$modrig_lib" ] || bail_out "no libmodrig.so in $stage"
	LD_LIBRARY_PATH=$modrig_lib
	export LD_LIBRARY_PATH
}
