/* The layout of kmod's binary indexes, for their reader and their writer. */
#pragma once

#define TRIE_MAGIC 0xb007f457U
#define TRIE_VERSION 0x00020001U
#define TRIE_HEADER_BYTES 12U
#define TRIE_BYTE_VALUES 128U /* Keys are ASCII. */

/* A reference holds a node's offset, and says which parts the node has. */
#define TRIE_HAS_PREFIX 0x80000000U
#define TRIE_HAS_VALUES 0x40000000U
#define TRIE_HAS_CHILDREN 0x20000000U
#define TRIE_OFFSET_MASK 0x0fffffffU
