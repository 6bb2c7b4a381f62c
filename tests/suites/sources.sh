# shellcheck shell=sh
# The project's own files, for the linters.

# source_files FIND-TEST...: their paths from the top of the tree, without what the build generates.
source_files() {
	(cd "${top:?}" && find . \( -name .git -o -name .cache -o -name .libs -o -path ./build \
		-o -path ./build-aux -o -path ./m4 -o -path ./autom4te.cache -o -path './config*' \
		-o -path ./libtool \) -prune -o -type f \( "$@" \) -printf '%P\n') | sort
}
