# shellcheck shell=sh
# For suites that build the project their own way. Source it after tests/lib.sh.

. "${top:?}/scripts/lib/common.sh"

# logged DESCRIPTION COMMAND...: one test, which shows the end of the output if it fails.
logged() {
	logged_description=$1
	shift
	if "$@" >"${scratch:?}/log" 2>&1; then
		pass "$logged_description"
	else
		fail "$logged_description" "$(tail -n 40 "$scratch/log")"
	fi
}

# build_variant NAME [CONFIGURE-ARGUMENT...]: configure and make, all or $variant_target, in $variant.
build_variant() {
	variant=$top/build/test/$1
	shift
	must mkdir -p "$variant"
	logged "${variant##*/}: configures" env -C "$variant" "${MODRIG_SOURCE:-$top}/configure" "$@" &&
		logged "${variant##*/}: builds" make -C "$variant" ${variant_target:+"$variant_target"}
}

# check_variant [MAKE-ARGUMENT...]: run "make check" in $variant, and report each of its results.
check_variant() {
	find "$variant" -name '*.trs' -delete
	logged "${variant##*/}: make check" make -C "$variant" check "$@"

	find "$variant" -name '*.trs' ! -path "$variant/modrig-*" | sort >"$scratch/reports"
	[ -s "$scratch/reports" ] || fail "${variant##*/}: make check ran a test"
	while read -r report; do
		relay_report "${report%.trs}"
	done <"$scratch/reports"
}

# relay_report STEM: Automake leaves a test's results in STEM.trs and its output in STEM.log.
relay_report() {
	while read -r field result description; do
		[ "$field" = :test-result: ] || continue
		description="${variant##*/}: ${1#"$variant"/}${description:+ $description}"
		case $result in
		PASS) pass "$description" ;;
		SKIP) skip "$description" "see $1.log" ;;
		*) fail "$description" ;;
		esac
	done <"$1.trs"
	if grep -Eq '^:test-result: (FAIL|ERROR)' "$1.trs"; then
		diag "$(grep -Ev '^(ok |PASS: )' "$1.log" | tail -n 40)"
	fi
}
