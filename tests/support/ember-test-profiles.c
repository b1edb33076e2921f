#include "tests/support/ember-test-profiles.h"
