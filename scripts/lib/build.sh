# shellcheck shell=sh
# Building the project out of tree, under build/.

# shellcheck disable=SC2034 # read by the scripts
BUILD_PACKAGES='gcc libc6-dev make autoconf automake libtool pkg-config
	zlib1g-dev liblzma-dev libzstd-dev libxxhash-dev libssl-dev'

# prepare_source: generate configure, and export $MODRIG_SOURCE, the tree to build from.
prepare_source() {
	MODRIG_SOURCE=${top:?}
	quietly autoreconf -i "$top"
	# Automake refuses to build elsewhere from a tree that is configured in place.
	if [ -e "$top/config.status" ]; then
		MODRIG_SOURCE=$top/build/source
		mkdir -p "$top/build"
		quietly make -C "$top" distdir distdir=build/source
	fi
	export MODRIG_SOURCE
}

# build_and_stage DIR [CONFIGURE-ARGUMENT...]: exports $MODRIG_BUILD and $MODRIG_STAGE.
build_and_stage() {
	MODRIG_BUILD=$1
	MODRIG_STAGE=$1/stage
	shift
	export MODRIG_BUILD MODRIG_STAGE

	note "building in ${MODRIG_BUILD#"$top"/}"
	mkdir -p "$MODRIG_BUILD"
	(cd "$MODRIG_BUILD" && quietly "$MODRIG_SOURCE/configure" "$@") || exit
	quietly make -C "$MODRIG_BUILD" -j "$(nproc)"
	rm -rf "$MODRIG_STAGE"
	quietly make -C "$MODRIG_BUILD" install DESTDIR="$MODRIG_STAGE"
}
