# shellcheck shell=sh
# What every script needs. The caller sets $top to the top of the source tree.

MODRIG_LAB=${MODRIG_LAB:-${top:?}/.cache/lab}
case $MODRIG_LAB in
/*) ;;
*) MODRIG_LAB=$PWD/$MODRIG_LAB ;;
esac
export MODRIG_LAB

# Debian keeps mke2fs and others out of an ordinary user's PATH.
PATH=$PATH:/usr/sbin:/sbin

note() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
}

die() {
	note "$@"
	exit 1
}

# quietly COMMAND...: show the command's output only if it fails.
quietly() {
	quietly_output=$("$@" 2>&1) && return
	printf '%s\n' "$quietly_output" >&2
	die "failed: $*"
}

# lab ARGUMENT...: see "scripts/lab --help".
lab() {
	"$top/scripts/lab" "$@"
}
