# shellcheck shell=sh
# Installing packages on this machine, and unpacking those of any Debian suite and architecture.

as_root() {
	if [ "$(id -u)" -eq 0 ]; then
		"$@"
	else
		sudo "$@"
	fi
}

missing_packages() {
	for package; do
		dpkg-query -W -f '${db:Status-Status}\n' "$package" 2>/dev/null | grep -qx installed ||
			printf '%s ' "$package"
	done
}

is_debian_like() {
	[ -e /etc/debian_version ]
}

# install_packages PACKAGE...: install those that are missing. On other systems, only name them.
install_packages() (
	if ! is_debian_like; then
		note "install your system's equivalents of these Debian packages: $*"
		exit 0
	fi
	[ -n "$(missing_packages "$@")" ] || exit 0

	exec 9>"$MODRIG_LAB/apt.lock"
	flock 9
	missing=$(missing_packages "$@")
	[ -n "$missing" ] || exit 0
	[ "$(id -u)" -eq 0 ] || command -v sudo >/dev/null || die "as root, install: $missing"

	note "installing $missing"
	refresh_system_lists
	# shellcheck disable=SC2086 # a list of package names
	quietly as_root env DEBIAN_FRONTEND=noninteractive apt-get -o DPkg::Lock::Timeout=300 \
		install -y --no-install-recommends $missing
)

# One unreachable third-party source must not stop us: what is really absent fails later, by name.
refresh_system_lists() {
	[ -z "$(find "$MODRIG_LAB/apt.updated" -mmin -60 2>/dev/null)" ] || return 0
	as_root apt-get -qq update >&2 || note "apt-get update failed; using the lists at hand"
	touch "$MODRIG_LAB/apt.updated"
}

# configured_mirror LABEL: where this machine gets the Debian archive with that label.
configured_mirror() {
	# shellcheck disable=SC2016 # apt's own placeholder
	apt-get indextargets --format '$(REPO_URI)' "Label: $1" | head -n 1
}

# Prints nothing on a machine that knows no Debian archive, such as Ubuntu.
debian_mirror() {
	if [ -n "${MODRIG_DEBIAN_MIRROR-}" ]; then
		echo "$MODRIG_DEBIAN_MIRROR"
		return
	fi
	is_debian_like || return 0
	[ -n "$(apt-get indextargets)" ] || refresh_system_lists
	configured_mirror Debian
}

debian_sources() {
	mirror=$(debian_mirror)
	[ -n "$mirror" ] || die "this needs Debian's packages: set MODRIG_DEBIAN_MIRROR to a mirror's URL"
	security=${MODRIG_DEBIAN_SECURITY_MIRROR:-$(configured_mirror Debian-Security)}
	signed='[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg]'

	echo "deb $signed $mirror $1 main"
	[ -z "$security" ] || echo "deb $signed $security $1-security main"
}

# use_archive SUITE ARCH: point archive_get and archive_cache at private package lists, so that the
# system's own apt state stays as it is. The suite "native" stands for this machine's sources.
use_archive() {
	is_debian_like || { command -v apt-get >/dev/null && [ -n "$(debian_mirror)" ]; } ||
		die "to fetch kernels, install apt, dpkg and debian-archive-keyring, and set MODRIG_DEBIAN_MIRROR"
	archive=$MODRIG_LAB/apt/$1-$2
	mkdir -p "$archive/lists/partial" "$archive/cache"
	(
		flock 9
		# A mirror drops superseded packages, so old lists name files that are gone.
		[ -z "$(find "$archive/updated" -mmin -720 2>/dev/null)" ] || exit 0
		archive_settings "$1" "$2" >"$archive/apt.conf"
		if [ "$1" = native ]; then
			quietly archive_get update
		else
			install_packages debian-archive-keyring
			debian_sources "$1" >"$archive/sources.list"
			quietly archive_get update --error-on=any
		fi
		touch "$archive/updated"
	) 9>"$archive/lock"
}

archive_settings() {
	cat <<-END
		#clear APT::Architectures;
		#clear APT::Update::Post-Invoke;
		#clear APT::Update::Post-Invoke-Success;
		APT::Architecture "$2";
		APT::Architectures { "$2"; };
		Acquire::Languages "none";
		Acquire::Retries "3";
		Dir::Cache "$archive/cache";
		Dir::Cache::pkgcache "pkgcache.bin";
		Dir::State::Lists "$archive/lists";
		Dir::State::status "/dev/null";
	END
	[ "$1" = native ] || cat <<-END
		Dir::Etc::SourceList "$archive/sources.list";
		Dir::Etc::SourceParts "/dev/null";
	END
}

archive_get() {
	apt-get -c "$archive/apt.conf" "$@"
}

archive_cache() {
	apt-cache -c "$archive/apt.conf" "$@"
}

# dependencies PACKAGE REGEX: the direct dependencies of PACKAGE whose names match.
dependencies() {
	archive_cache depends "$1" | sed -n 's/^ *|\{0,1\}Depends: //p' | grep -E "$2" ||
		die "$1 is not in the archive, or depends on nothing like $2"
}

# unpack DIR PACKAGE...: download and extract; nothing is installed.
unpack() (
	into=$1
	shift
	mkdir -p "$into/.debs"
	cd "$into/.debs" || exit
	quietly archive_get download "$@"
	for deb in ./*.deb; do
		dpkg-deb -x "$deb" ..
	done
	cd .. && rm -r .debs
)
