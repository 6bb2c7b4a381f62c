#!/bin/sh
# clang-format on every C file, and shellcheck on every script.
# packages: clang-format shellcheck
# seconds: 30
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/suites/build.sh"
. "$top/tests/suites/sources.sh"

is_script() {
	head -n 1 "$1" | grep -Eq '^#!/bin/sh|^# shellcheck shell='
}

must cd "$top"
source_files -name '*.[ch]' -o -name '*.cc' >"$scratch/sources"
logged "clang-format" xargs -a "$scratch/sources" clang-format --dry-run --Werror

source_files -name '*.sh' -o -perm -u+x | while read -r file; do
	! is_script "$file" || echo "$file"
done >"$scratch/scripts"
logged "shellcheck" xargs -a "$scratch/scripts" shellcheck -f gcc
done_testing
