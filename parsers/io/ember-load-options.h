/* How a file is to be read. */
#pragma once

#include "model/base/ember-limits.h"
#include "parsers/io/ember-progress.h"

/* All zero, or NULL, gives the defaults. */
typedef struct {
  const char *format; /* a format's id, instead of detection */
  const EmberLimits *limits;
  guint n_threads;          /* 0 for every core */
  gboolean stacks_reversed; /* the file's stacks run leaf first: turn them round */
  gboolean keep_addresses;  /* frames with no symbol stay apart by address: collapse --addrs */
  gboolean no_subprocesses; /* refuse what needs another program: for thumbnails and fuzzing */
  EmberProgress *progress;
} EmberLoadOptions;
