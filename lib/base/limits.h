/* Where input is refused. Each is far above real use; doc/limits.md lists them for users. */
#pragma once

#define LIMIT_MODULE_BYTES (1024U << 20) /* After decompression. Debug builds reach 700 MB. */
#define LIMIT_DECODER_BYTES (256U << 20) /* xz -9 and zstd --ultra -22 need 65 and 128 MiB. */
#define LIMIT_TEXT_BYTES (64U << 20)     /* One configuration file or index. */
#define LIMIT_LINE_BYTES (64U << 10)     /* One configuration line, with its continuations. */
#define LIMIT_NAME_BYTES 4096U           /* A requested name, an alias or an index key. */
#define LIMIT_TRIE_DEPTH 512U /* Nodes on the way to one key; real indexes stay below 40. */
#define LIMIT_INCLUDE_DEPTH 16U
#define LIMIT_COMMAND_DEPTH 32U /* Install commands that run modprobe that runs one... */
#define LIMIT_SOFTDEP_DEPTH 64U
#define LIMIT_DEPENDENCY_DEPTH 1000U /* The longest chain of modules; real ones stay below 20. */
#define LIMIT_MODULES 1000000U
#define LIMIT_DIRECTORIES 100000U     /* In one tree, counting each way in which links reach one. */
#define LIMIT_CACHE_BYTES (32U << 20) /* A distribution's kernel takes 5 MB. */
#define LIMIT_THREADS 256U
#define LIMIT_COLDPLUG_ROUNDS 100U /* Buses behind buses; real machines stay below 10. */
#define LIMIT_SYMLINKS 40U
#define LIMIT_SUGGESTIONS 2000U /* Unknown names in one lint for which a near one is sought. */
