/* What sort of code a frame is. */
#pragma once

typedef enum {
  EMBER_KIND_UNKNOWN,
  EMBER_KIND_NATIVE,
  EMBER_KIND_CPP, /* C++ and Rust */
  EMBER_KIND_JAVA,
  EMBER_KIND_JIT, /* compiled at run time: `_[j]` */
  EMBER_KIND_C1,  /* compiled by HotSpot's first tier */
  EMBER_KIND_INTERPRETED,
  EMBER_KIND_INLINED, /* `_[i]` */
  EMBER_KIND_KERNEL,  /* `_[k]` */
  EMBER_KIND_WAKER,   /* `_[w]` */
  EMBER_KIND_SCRIPT,  /* JavaScript, Python, Ruby and the like */
  EMBER_KIND_GROUP,   /* not code: the root, a thread or a process */
  EMBER_N_KINDS,
} EmberKind;
