formats = ['callgrind', 'jstack', 'gdb', 'bpftrace', 'bcc', 'dtrace']

parser_sources += files(
  'callgrind/ember-call-graph.c',
  'callgrind/ember-call-graph-unfold.c',
  'callgrind/ember-callgrind-events.c',
  'ember-dump.c',
)
