/* What the tests of .ember files share. */
#pragma once

#include "app/export/ember-saved-writer.h"
#include "tests/support/ember-test-formats.h"

/* A small profile with the columns that few formats fill: sparse metrics, files of frames, gaps,
 * numeric labels, stated self weights, markers with threads and a renamed thread. */
EmberProfile *ember_test_rich_profile(void);

/* The file's bytes, or NULL. `saved` may be NULL for no view. */
GBytes *ember_test_save(const EmberProfile *profile, const EmberSaved *saved, GError **error);
/* Asserts that it saves and opens. */
EmberProfile *ember_test_reopen(const EmberProfile *profile, const EmberSaved *saved);
/* The content of a file, without its compression. */
GString *ember_test_unpack(GBytes *file);
