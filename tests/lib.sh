# shellcheck shell=sh
# A TAP harness for tests in POSIX sh; it also runs in BusyBox's ash inside a guest.
#
# Source it, make assertions, and end with done_testing. Each assertion takes its description last
# and returns whether it passed. $scratch is an empty directory that is removed on exit.

LC_ALL=C
export LC_ALL
unset MODPROBE_OPTIONS

tap_count=0
tap_failed=0
tap_dir=$(mktemp -d "${TMPDIR:-/tmp}/modrig-test.XXXXXX") || exit 1
scratch=$tap_dir/scratch
mkdir "$scratch"
trap 'rm -rf "$tap_dir"' EXIT
trap 'exit 1' HUP INT TERM

# diag TEXT...: a comment in the output, cut to a readable length.
diag() {
	printf '%s\n' "$@" | sed -e 's/^/# /' -e 40q
}

pass() {
	tap_count=$((tap_count + 1))
	printf 'ok %d - %s\n' "$tap_count" "$(tap_describe "$1")"
}

# fail DESCRIPTION [DETAIL...]
fail() {
	tap_count=$((tap_count + 1))
	tap_failed=$((tap_failed + 1))
	printf 'not ok %d - %s\n' "$tap_count" "$(tap_describe "$1")"
	shift
	[ $# -eq 0 ] || diag "$@"
	return 1
}

# In TAP a description is one line, and "#" starts a directive.
tap_describe() {
	case $1 in
	*'#'* | *'
'*) printf '%s' "$1" | tr '\n' ' ' | sed 's/#/\\#/g' ;;
	*) printf '%s' "$1" ;;
	esac
}

# skip DESCRIPTION REASON
skip() {
	tap_count=$((tap_count + 1))
	printf 'ok %d - %s # SKIP %s\n' "$tap_count" "$(tap_describe "$1")" "$2"
}

# bail_out REASON: stop, because the test's own set-up failed.
bail_out() {
	printf 'Bail out! %s\n' "$*"
	exit 1
}

# must COMMAND...: a step of set-up, which is not counted as a test.
must() {
	"$@" || bail_out "failed: $*"
}

# run COMMAND...: sets $status, $out and $err. The exact bytes, with their final newlines and any
# NULs, are in the files $out_file and $err_file.
out_file=$tap_dir/out
err_file=$tap_dir/err
# shellcheck disable=SC2034 # read by the tests
run() {
	status=0
	"$@" >"$out_file" 2>"$err_file" || status=$?
	out=$(tr -d '\000' <"$out_file")
	err=$(cat "$err_file")
}

# is GOT WANT DESCRIPTION
is() {
	if [ "$1" = "$2" ]; then
		pass "$3"
	else
		fail "$3" "got:  '$1'" "want: '$2'"
	fi
}

# isnt GOT UNWANTED DESCRIPTION
isnt() {
	if [ "$1" != "$2" ]; then
		pass "$3"
	else
		fail "$3" "got: '$1'"
	fi
}

# contains TEXT PART DESCRIPTION
contains() {
	case $1 in
	*"$2"*) pass "$3" ;;
	*) fail "$3" "want: '$2'" "in:   '$1'" ;;
	esac
}

# lacks TEXT PART DESCRIPTION
lacks() {
	case $1 in
	*"$2"*) fail "$3" "found: '$2'" "in:    '$1'" ;;
	*) pass "$3" ;;
	esac
}

# matches TEXT REGEX DESCRIPTION: some line matches the extended regular expression.
matches() {
	if printf '%s\n' "$1" | grep -Eq -e "$2"; then
		pass "$3"
	else
		fail "$3" "want: /$2/" "in:   '$1'"
	fi
}

# same_file GOT WANT DESCRIPTION
same_file() {
	if cmp -s "$1" "$2"; then
		pass "$3"
	else
		fail "$3" "$(diff -a -U 1 "$2" "$1" 2>&1 | head -n 40 | tr '\000' '\n' | cut -c 1-200)"
	fi
}

# status_is WANT DESCRIPTION: about the last run.
status_is() {
	if [ "$status" -eq "$1" ]; then
		pass "$2"
	else
		fail "$2" "exit status $status, want $1" "stderr: $err" "stdout: $out"
	fi
}

# succeeds DESCRIPTION COMMAND... and fails DESCRIPTION COMMAND...: run, expecting status 0 or 1.
# Here the description comes first. A crash is neither.
succeeds() {
	tap_expect 0 "$@"
}

fails() {
	tap_expect 1 "$@"
}

tap_expect() {
	tap_status=$1
	tap_description=$2
	shift 2
	run "$@"
	status_is "$tap_status" "$tap_description"
}

done_testing() {
	[ "$tap_count" -gt 0 ] || bail_out "no assertion was made"
	echo "1..$tap_count"
	exit $((tap_failed > 0))
}
