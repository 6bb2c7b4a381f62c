# shellcheck shell=sh
# The release tarball and the Debian packages. Source it after tests/suites/build.sh.

# make_tarball: sets $tarball.
make_tarball() {
	must mkdir "${scratch:?}/dist"
	quietly env -C "$scratch/dist" "${MODRIG_SOURCE:-${top:?}}/configure"
	quietly make -C "$scratch/dist" dist XZ_OPT=-0
	tarball=$(echo "$scratch"/dist/modrig-*.tar.xz)
}

# make_packages: from $tarball; sets $packages, their directory. Suites share one build.
make_packages() {
	packages=$top/build/test/packages
	must mkdir -p "$packages"
	(
		flock 9
		contents=$(tar -xOf "$tarball" | sha256sum)
		[ "$(cat "$packages/contents" 2>/dev/null)" != "$contents" ] || exit 0
		rm -rf "${packages:?}"/*
		must tar -xf "$tarball" -C "$packages"
		# The other suites run the tests.
		quietly env -C "$packages"/modrig-*/ DEB_BUILD_OPTIONS='nocheck noautodbgsym' \
			dpkg-buildpackage --no-sign -Pnocheck -Zgzip
		echo "$contents" >"$packages/contents"
	) 9>"$packages.lock" || bail_out "cannot build the Debian packages"
}
