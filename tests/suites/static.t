#!/bin/sh
# The static programs: their sizes, and that what static/ puts in musl's place changes no answer.
# packages: xz-utils zstd
# seconds: 70
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/lib.sh"
. "$top/tests/stage.sh"

full=$("$top/scripts/static") || bail_out "cannot build the static program"
small=$("$top/scripts/static" --small) || bail_out "cannot build the small static program"
stage_tools

# fits PROGRAM KIB
fits() {
	size=$(wc -c <"$1")
	succeeds "$size bytes are within $2 KiB" test "$size" -le $(($2 * 1024))
	run readelf -l "$1"
	lacks "$out" INTERP "it is static"
}

fits "$full" 600
fits "$small" 128
run "$full" -V
contains "$out" '+ZSTD +XZ +ZLIB' "the full program has every codec"

must mkdir "$scratch/full" "$scratch/small"
must "$full" install-links "$scratch/full"
must "$small" install-links "$scratch/small"
is "$(cd "$scratch/full" && echo *)" 'depmod insmod lsmod modinfo modprobe rmmod' "and every tool"
is "$(cd "$scratch/small" && echo *)" 'insmod lsmod modprobe rmmod' "the small one has four"

# agrees PROGRAM ARGUMENT...: with the shared build.
agrees() {
	program=$1
	shift
	"$modrig_bin/modrig" "$@" >"$scratch/want" 2>&1 || bail_out "$(cat "$scratch/want")"
	"$program" "$@" >"$scratch/got" 2>&1
	same_file "$scratch/got" "$scratch/want" "${program#"$top"/} agrees on $1 $2"
}

root=$(lab path indexed-amd64-6.1) || bail_out "cannot fetch a kernel"
release=$(lab release amd64-6.1)
fat=$root/lib/modules/$release/kernel/fs/fat/fat.ko
for each in "$full" "$small"; do
	agrees "$each" modprobe -c --root "$root"
	agrees "$each" modprobe -D --root "$root" -a btrfs fs-vfat usb:v0781p5567d0100dc00dsc00dp00ic08isc06ip50in00
	agrees "$each" modprobe -l --root "$root" '[[:lower:]]*[[:digit:]]'
	agrees "$each" modprobe --show-modversions "$fat"
	agrees "$each" modprobe --strict -n --root "$root" dummy numdummies=0x10 numdummies=-07
	fails "a number past its type is refused" \
		"$each" modprobe --strict -n --root "$root" dummy numdummies=99999999999999999999
done
agrees "$full" depmod -n -b "$root" "$release"
agrees "$full" inspect --root "$root" vfat
for codec in gzip:gz xz:xz zstd:zst; do
	must "${codec%:*}" -c "$fat" >"$scratch/fat.ko.${codec#*:}"
	agrees "$full" modinfo "$scratch/fat.ko.${codec#*:}"
done

cat >"$scratch/stamp.c" <<-'END'
	#include <stdio.h>
	#include <time.h>
	int main(void)
	{
		char text[16];
		for (long long seconds; scanf("@%lld\n", &seconds) == 1; puts(text))
			strftime(text, sizeof(text), "%b %e %T", gmtime_r(&(time_t){ seconds }, &(struct tm){ 0 }));
	}
END
must gcc -o "$scratch/stamp" "$scratch/stamp.c" "$top/static/c_locale.c"
seq -f @%.0f 0 86399 4102444799 >"$scratch/times"
"$scratch/stamp" <"$scratch/times" >"$scratch/got"
date -u -f "$scratch/times" '+%b %e %T' >"$scratch/want"
same_file "$scratch/got" "$scratch/want" "syslog's time stamp is right on every day until 2100"

cat >"$scratch/count.c" <<-'END'
	#include <pthread.h>
	#include <stdio.h>
	static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
	static volatile long count;
	static void *add(void *unused)
	{
		for (int i = 0; i < 500000; i++) {
			pthread_mutex_lock(&lock);
			count++;
			pthread_mutex_unlock(&lock);
		}
		return unused;
	}
	int main(void)
	{
		pthread_t threads[8];
		for (int i = 0; i < 8; i++)
			pthread_create(&threads[i], NULL, add, NULL);
		for (int i = 0; i < 8; i++)
			pthread_join(threads[i], NULL);
		printf("%ld\n", count);
	}
END
must gcc -pthread -o "$scratch/count" "$scratch/count.c" "$top/static/small.c"
is "$(timeout 60 "$scratch/count")" 4000000 "the small program's mutex excludes, and wakes each waiter"

# printf.c knows no flag but - and 0, no short integers and no floating point.
run grep -rnE '"[^"]*%([+#]|[-0-9.*]*(h|[aefgp]\b))' "$top/cli" "$top/lib" "$top"/*mod "$top"/mod*/ \
	--include='*.[ch]' --exclude-dir=kmod
is "$out" '' "no format needs what the static printf lacks"
done_testing
