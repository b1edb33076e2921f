# The registry. Of equally confident formats the earlier wins, so folded stacks, which match almost
# anything, come last. A line names a format, or a folder that lists its own in `formats`.
# The format 'macos-sample' is ember-macos-sample.c, which defines `ember_format_macos_sample`.
tools = [
  'ember',
  'jfr',
  'simpleperf',
  'sysprof',
  'nettrace',
  'otlp',
  'perfetto',
  'pprof',
  'python',
  'heaptrack',
  'massif',
  'v8',
  'speedscope',
  'stackprof',
  'trace-event',
  'firefox',
  'flamegraph',
  'java-trees',
  'macos-sample',
  'instruments',
  'vtune',
  'vsprof',
  'ghc',
  'callgrind',
  'go-text',
  'jstack',
  'gdb',
  'bpftrace',
  'bcc',
  'dtrace',
  'perf',
  'flamegraph-json',
  'folded',
]

registry = ''
foreach tool : tools
  if import('fs').is_dir(tool)
    folder = tool
    formats = []
    subdir(tool)
  else
    folder = '.'
    formats = [tool]
  endif
  foreach format : formats
    parser_sources += files(folder / 'ember-' + format + '.c')
    registry += ' X(ember_format_@0@)'.format(format.underscorify())
  endforeach
endforeach
