/* Why a module's addresses have no names, or no lines. */
#pragma once

typedef enum {
  EMBER_GAP_NONE,
  EMBER_GAP_NOT_FOUND,
  EMBER_GAP_OTHER_BUILD,   /* the only file found has another build id */
  EMBER_GAP_REPLACED,      /* no build id was recorded, and the file is not the one that ran */
  EMBER_GAP_UNIDENTIFIED,  /* nothing was recorded to check a file against */
  EMBER_GAP_STRIPPED,      /* found, but only its exported functions have names */
  EMBER_GAP_OTHER_KERNEL,  /* not the one that is running */
  EMBER_GAP_HIDDEN_KERNEL, /* kernel.kptr_restrict */
  EMBER_GAP_NO_JIT_MAP,
  EMBER_GAP_NO_LINES, /* it has names, but no debug information */
} EmberSymbolGap;

/* Translated, in lower case, to follow the module's name. */
const char *ember_symbol_gap_describe(EmberSymbolGap gap);
