/* How a file is to be read. */
#pragma once

#include "model/base/ember-limits.h"
#include "model/profile/ember-profile.h"
#include "parsers/io/ember-progress.h"

/* All zero, or NULL, gives the defaults. */
typedef struct {
  const char *format; /* a format's id, instead of detection */
  const char *entry;  /* the path of the one profile to take from an archive */
  const EmberLimits *limits;
  guint n_threads;          /* 0 for every core */
  gboolean stacks_reversed; /* the file's stacks run leaf first: turn them round */
  gboolean keep_addresses;  /* frames with no symbol stay apart by address: collapse --addrs */
  gboolean no_subprocesses; /* refuse what needs another program: for thumbnails and fuzzing */
  gboolean no_symbols;      /* read no binaries, and refuse what needs them: for thumbnails */
  gboolean use_debuginfod;  /* ask the servers in $DEBUGINFOD_URLS for what is not found */
  /* Where else binaries and debug files are: absolute paths, one to a line, or NULL. */
  const char *symbol_folders;
  const char *source_folders; /* likewise for source files, which loading does not read */
  EmberProgress *progress;
  /* Is shown each profile of an archive that has several, before they are merged. It runs on the
   * loading thread. */
  void (*offer)(const char *path, EmberProfile *profile, gpointer data);
  gpointer offer_data;
} EmberLoadOptions;
