#include "parsers/ember-format.h"
