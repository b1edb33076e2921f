parser_sources += files('ember-id-table.c', 'ember-protobuf.c')
