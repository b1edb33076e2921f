formats += ['speedscope']
parser_sources += files(
  'ember-speedscope-read.c',
)
