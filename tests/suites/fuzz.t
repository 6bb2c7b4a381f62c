#!/bin/sh
# Each parser under libFuzzer, AddressSanitizer and UndefinedBehaviorSanitizer: briefly and with a
# fixed seed or, if FUZZ_SECONDS is set, for that long. FUZZ_TARGETS names some of the targets.
# packages: clang libclang-rt-dev openssl
# seconds: 60
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/scripts/lib/common.sh"
quietly make -C "${MODRIG_BUILD:?}" tests/support/tools tests/support/make-modules
. "$top/tests/support/cli.sh"
. "$top/tests/suites/build.sh"
. "$top/tests/fuzz/seeds.sh"

flags='-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all'
effort='-seed=1 -runs=20000'
[ -z "${FUZZ_SECONDS-}" ] || effort="-max_total_time=$FUZZ_SECONDS"

variant_target=lib/libcore.la
build_variant fuzz CC=clang CFLAGS="$flags -fsanitize=fuzzer-no-link" \
	CPPFLAGS=-DARENA_SHARED_BLOCK_BYTES=0 || bail_out "no library to fuzz"

# shellcheck disable=SC2046,SC2086 # lists of flags
for target in ${FUZZ_TARGETS:-$(ls "$seeds")}; do
	must clang $flags -fsanitize=fuzzer -include "$variant/config.h" -iquote "$top/lib" \
		-iquote "$top" -o "$variant/$target" "$top/tests/fuzz/$target.c" \
		"$top/tests/fuzz/fuzz.c" "$top/lib/sys/kernel.c" "$variant/lib/.libs/libcore.a" \
		$(pkg-config --libs zlib liblzma libzstd)
	logged "fuzzing $target finds nothing" "$variant/$target" $effort -max_len=8192 -timeout=20 \
		-rss_limit_mb=3000 -verbosity=0 -print_final_stats=1 \
		-artifact_prefix="$variant/$target-" "$seeds/$target"
	diag "$(grep number_of_executed_units "$scratch/log")"
done
done_testing
