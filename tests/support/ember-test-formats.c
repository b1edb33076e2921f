#include "tests/support/ember-test-formats.h"
