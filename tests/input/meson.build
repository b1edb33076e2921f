tests += ['encodings', 'compression', 'archives', 'detection', 'buffer', 'faults', 'line-index',
          'snapshot']
shared_sources += files('../robust/ember-test-inputs.c')
