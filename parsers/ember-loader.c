#include "parsers/ember-loader.h"
