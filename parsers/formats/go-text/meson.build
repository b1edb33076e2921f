formats += ['go-text']
parser_sources += files('ember-go-counted.c', 'ember-go-dump.c')
