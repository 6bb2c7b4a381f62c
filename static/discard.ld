/* Nothing unwinds the stack, but the codecs' archives bring tables for it. */
SECTIONS { /DISCARD/ : { *(.eh_frame) } } INSERT BEFORE .text;
