/* Finding the data in a report's web page. */
#pragma once

#include "parsers/io/ember-input.h"

/* Whether `head` starts a page and holds `mark`. */
gboolean ember_page_data_sniff(EmberText head, const char *mark);

/* Moves past the next `mark`, which lies within one line. FALSE, at the end, if there is none. */
gboolean ember_page_data_seek(EmberInput *input, const char *mark);
/* Moves to the next line, however long this one is. */
void ember_page_data_end_line(EmberInput *input);
