# shellcheck shell=sh
# Source it after tests/stage.sh.

# build_tour: makes $tour against the real libkmod's header, and sets $kmod34 and $our_libkmod, the
# folder with ours. It is linked to ours, as kmod 34's needs a newer C library than we may have.
build_tour() {
	stage_tools
	kmod34=$(lab path kmod34) || bail_out "cannot fetch kmod 34"
	our_libkmod=${modrig_lib:?}/modrig
	tour=${scratch:?}/tour
	must cc -o "$tour" -I "$kmod34/include" "${top:?}"/tests/peer/libkmod/*.c \
		"$our_libkmod/libkmod.so.2"
}
