#include "model/tree/ember-analysis.h"
