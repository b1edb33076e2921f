export_sources += files('ember-time-pictures.c')
