# shellcheck shell=sh
# Seeds for each fuzz target, from our own generators. Source it after tests/support/cli.sh.

: "${scratch:?}" "${modules:?}" "${root:?}" "${release:?}"
seeds=$scratch/seeds
for target in cache config elf parameters proc_modules signature symvers text_index trie; do
	must mkdir -p "$seeds/$target"
done

echo kernel/lib/built-in.ko >"$modules/modules.builtin"
printf 'built_in.alias=fs-[a-c]*\0built_in.license=GPL\0' >"$modules/modules.builtin.modinfo"
make_tree <<-'END'
	base.ko export:base_call,gpl,ns=BASE,crc=1 parmtype=n:int "parm=n:How many"
	user.ko needs:base alias=pci:v00008086d*sv*sd*bc0[12]sc*i* alias=a?b* "softdep=pre: base"
	old.ko class:32 order:big machine:20 crcs:absolute export:old_call,crc=2 import:x,weak,crc=3
	new.ko exports:flags versions:extended export:new_call,gpl,crc=4 import:base_call,crc=1
	stripped.ko symbols:stripped export:stripped_call,ns=NS
	signed.ko signature:dummy
	gzip.ko.gz needs:base alias=pci:*
	xz.ko.xz needs:user
	zstd.ko.zst export:zstd_call,crc=5
END
MODRIG_CACHE_DIR=$seeds/cache must depmod -b "$root" "$release"
must cp "$modules"/*.ko* "$seeds/elf"
# The generator writes no __param section, so a compiler does, with both kinds of relocation.
cat >parameters.c <<-'END'
	#define IN(name) __attribute__((used, section(name)))
	extern char param_ops_int, own_ops;
	struct kernel_param { const char *name; void *owner, *ops; short mode; void *value; };
	IN(".gnu.linkonce.this_module") char __this_module[64];
	IN(".modinfo") static const char info[] = "name=m\0parmtype=n:int\0parmtype=b:bool";
	static const char __param_str_n[] = "prefix.n", __param_str_b[] = "b";
	IN("__param") static struct kernel_param __param_n = { __param_str_n, 0, &param_ops_int, 0644 };
	IN("__param") static struct kernel_param __param_b = { __param_str_b, 0, &own_ops };
END
for machine in x86_64 i386; do
	must clang -target "$machine-linux" -c -o "$seeds/elf/parameters-$machine.ko" parameters.c
done
must cp "$modules"/*.bin "$seeds/trie"
for name in dep alias symbols builtin builtin.modinfo; do
	must cp "$modules/modules.$name" "$seeds/text_index"
done

must openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 1 \
	-subj '/O=Tests/CN=Seed key' -keyout key.pem -out certificate.pem
for identifier in '' -keyid; do
	must openssl cms -sign -binary -noattr -nocerts -outform DER $identifier \
		-signer certificate.pem -inkey key.pem -in "$modules/base.ko" -out message
	echo "whole.ko signature:message" | make_modules "$scratch"
	tail -c 400 whole.ko >"$seeds/signature/pkcs7$identifier"
done
printf 'imagesignerKEYIDsig\1\4\1\6\5\0\0\0\0\0\0\3~Module signature appended~\n' \
	>"$seeds/signature/old"

cat >"$seeds/config/modprobe.conf" <<-'END'
	# A comment \
	options base n = 2 a="x # y" b='x y' c=1, 2 # more
	Blacklist base.ko,user
	mask old
	alias usb:v[0-9]* base
	install user /bin/true $CMDLINE_OPTS \
	    more
	softdep user pre: base post: old
	weakdep user base
	include other.conf
END
echo 'quiet base.n=1 "base.a=x y" modprobe.blacklist=a-b,c -- x.y' >"$seeds/config/cmdline"
printf 'a=1\0b=x y\0c="x\0y"\0"d=e f"\0flag\0u=voil\303\240\0' >"$seeds/parameters/arguments"
printf '%s\n' 'a 16384 2 b,[permanent], Live 0x0 (OE)' 'b 4096 - - Loading 0x0 (+)' 'c 1 0' \
	>"$seeds/proc_modules/modules"
printf '0x1\ta\tvmlinux\tEXPORT_SYMBOL_GPL\tNS\n0x2\tb\tNS\tfs/fat\tEXPORT_SYMBOL\n' \
	>"$seeds/symvers/Module.symvers"
printf '0 r __ksymtab_b\n0 R __start___ksymtab_gpl\n0 r __ksymtab_a\n0 r __ksymtab_c\t[fat]\n' \
	>"$seeds/symvers/kallsyms"
