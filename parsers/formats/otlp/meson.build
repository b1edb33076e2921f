formats += ['otlp']
parser_sources += files('ember-otlp-dictionary.c')
