/* What the readers of Java's recordings and thread dumps share. */
#pragma once

#include "model/base/ember-text.h"

/* "byte[]" for "[B", and "java.lang.String" for "java/lang/String". */
char *ember_java_dup_class_name(EmberText name);
/* The type that a descriptor's letter stands for, or NULL. */
const char *ember_java_get_primitive(char code);

/* Whether a thread in this native method is idle, although the JVM calls it RUNNABLE. */
gboolean ember_java_is_wait(EmberText method);
/* The state of a RUNNABLE thread whose innermost method this is. */
const char *ember_java_get_runnable_state(EmberText method);
