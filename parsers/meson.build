# The registry. A folder lists its formats in `formats`: 'perf-script' there stands for the file
# ember-perf-script.c, which defines `const EmberFormat ember_format_perf_script`.
parser_sources = []
registry = ''

subdir('input')
subdir('input/binary')
subdir('input/json')
subdir('input/tables')

foreach folder : ['binary', 'json', 'pictures', 'trees', 'dumps', 'stacks']
  formats = []
  subdir(folder)
  foreach format : formats
    parser_sources += files(folder / 'ember-' + format + '.c')
    registry += ' X(ember_format_@0@)'.format(format.underscorify())
  endforeach
endforeach

configure_file(output: 'ember-format-list.h', configuration: {'EMBER_FORMATS(X)': registry})

parser_sources += files(
  'ember-detect.c',
  'ember-loader.c',
  'ember-registry.c',
  'ember-unknown.c',
)
parsers_lib = static_library('ember-parsers', parser_sources,
  dependencies: [model_dep, zstd_dep],
)
parsers_dep = declare_dependency(link_with: parsers_lib, dependencies: model_dep)
