formats += ['nettrace']
parser_sources += files('ember-nettrace-events.c')
