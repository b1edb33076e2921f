/* Assertions shared by the tests of pictures and of call trees. */
#pragma once

#include "tests/support/ember-test-formats.h"

/* Asserts the stacks under a metric (NULL for the default), as ember_test_fold() gives them. */
#define ember_assert_stacks(profile, metric, expected)                                             \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *folded = ember_test_fold(profile, metric, EMBER_GROUP_NONE);                  \
    g_assert_cmpstr(folded, ==, expected);                                                         \
  }                                                                                                \
  G_STMT_END

gboolean ember_test_has_note(const EmberProfile *profile, const char *words);
/* The kind that the file states for the function's frames. */
EmberKind ember_test_stated_kind(const EmberProfile *profile, const char *name);
/* The self weight that the file states for the function, or EMBER_UNKNOWN. */
gint64 ember_test_stated_self(const EmberProfile *profile, const char *name);
/* Whether the function has a frame at `line`. */
gboolean ember_test_has_line(const EmberProfile *profile, const char *name, guint32 line);
/* The thread called `name`; asserts that there is one. */
const EmberThread *ember_test_thread(const EmberProfile *profile, const char *name);

/* tests/data/FORMAT/NAME with its first `old` replaced, or cut off there if `replacement` is NULL.
 */
char *ember_test_edit_file(const char *format, const char *name, const char *old,
                           const char *replacement);
EmberProfile *ember_test_load_edited(const char *format, const char *name, const char *old,
                                     const char *replacement);
